import { packageRoot } from '@andon/home';
import MarkdownIt from 'markdown-it';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const git = (...args: string[]) => execFileSync('git', args, { cwd: packageRoot }).toString().trim().split('\n');
const read = (path: string) => readFileSync(join(packageRoot, path), 'utf8');
const exists = (path: string) => existsSync(join(packageRoot, path));
const pages = git('ls-files', '-co', '--exclude-standard', 'docs/*.md', ':(glob)*.md').filter(exists);

const tokensOf = (page: string) => new MarkdownIt().parse(read(page), {});
const inlineOf = (page: string) => tokensOf(page).flatMap((token) => token.children ?? []);

const anchorsOf = (page: string) =>
  tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

const linksOf = (page: string) =>
  inlineOf(page)
    .flatMap((token) => String(token.attrGet('href') ?? token.attrGet('src') ?? '') || [])
    .filter((link) => !/^https?:/.test(link))
    .map((link) => link.split('#'))
    .map(([file, anchor]) => ({ page, file: file ? join(dirname(page), file) : page, anchor }));

const links = pages.flatMap(linksOf);

it('has no link to a file or a heading that does not exist', () => {
  expect(links.length).toBeGreaterThan(0);
  expect(links.filter(({ file, anchor }) => !exists(file) || (anchor && !anchorsOf(file).includes(anchor)))).toEqual(
    [],
  );
});

it('lists every page in the index', () => {
  const listed = linksOf('docs/README.md').map(({ file }) => file);
  expect(pages.filter((page) => /^docs\/.+\//.test(page) && !listed.includes(page))).toEqual([]);
});

it('names no source file that does not exist', () => {
  // A recipe names the files that its reader is about to write.
  const paths = pages
    .filter((page) => !/adding-|CHANGELOG/.test(page))
    .flatMap(inlineOf)
    .filter(
      ({ type, content }) => type === 'code_inline' && /^(apps|libs|services|infra|tests)\/[\w./-]+$/.test(content),
    )
    .map(({ content }) => content)
    .filter((path) => !path.startsWith('infra/prod'));
  expect(paths.length).toBeGreaterThan(0);
  expect(paths.filter((path) => !exists(path))).toEqual([]);
});

it('is sent by no message or comment to a page that does not exist', () => {
  const named = git(
    'grep',
    '-ohE',
    '\\bdocs/[a-z/-]+\\.md',
    '--',
    'Dockerfile',
    'apps',
    'infra',
    'libs',
    'services',
    ':!*.spec.ts',
  );
  expect(named.filter((path) => !exists(path))).toEqual([]);
});

it('troubleshoots only messages that the source has', () => {
  const source = git('ls-files', 'apps', 'infra', 'libs', 'services', ':!*.spec.ts')
    .filter(exists)
    .map(read)
    .join('\n');
  const parts = [...read('docs/reference/troubleshooting.md').matchAll(/^\| "(.+?)" +\|/gm)]
    .flatMap(([, message]) => message!.split('…'))
    .map((part) => part.trim());
  expect(parts.length).toBeGreaterThan(0);
  expect(parts.filter((part) => !source.replaceAll('\\', '').includes(part))).toEqual([]);
});
