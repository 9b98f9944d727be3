import { encode } from '@andon/git';
import { CART_FILES, createSite, git, fixTotal, planned, shell, write, wrote, type Site } from '@andon/testing';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PASSWORD = 'password-of-the-database';
const connecting = (password: string, pool: number) =>
  `url = 'postgres://shop:${password}@db/shop';\npool = ${pool};\n`;
const wide = (text: string) => encode(`\uFEFF${text}`, 'UTF-16LE');

const FILES = {
  'db.js': [connecting(PASSWORD, 1), connecting(PASSWORD, 2)],
  'latin.c': ['// Größe\nint a = 1;\n', '// Größe\nint a = 2;\n'].map((text) => Buffer.from(text, 'latin1')),
  'saved.cs': ['\uFEFFone\r\ntwo\r\n', '\uFEFFone\r\nthree\r\n'],
  'a.ps1': [wide('Get-Item a\r\n'), wide('Remove-Item a\r\n')],
};

let site: Site, repo: string, run: Awaited<ReturnType<Site['run']>>;
beforeAll(async () => {
  site = await createSite({}, { DATABASE_URL_OF_SHOP: `postgres://shop:${PASSWORD}@db/shop` });
  repo = site.repo();
  for (const [path, [before]] of Object.entries(FILES)) writeFileSync(join(repo, path), before);
  git(repo, 'add', '--all');
  git(repo, 'commit', '--message=Add files as other programs save them');
  run = await site.run(repo, {
    SPEC: [[planned([...CART_FILES, ...Object.keys(FILES), 'logo.png'])]],
    IMPLEMENT: [
      [
        ...fixTotal(),
        { tool: 'read_file', input: { path: 'db.js' } },
        write('db.js', connecting('[secret removed]', 2)),
        write('latin.c', '// Gr\uFFFD\uFFFDe\nint a = 2;\n'),
        write('saved.cs', 'one\nthree\n'),
        shell(`echo ${FILES['a.ps1'][1].toString('base64')} | base64 -d > a.ps1; head -c 99 /dev/zero > logo.png`),
        wrote(),
      ],
    ],
  });
});
afterAll(() => site.close());

it.each(Object.entries(FILES))('commits %s with only the bytes changed that the writer meant', (path, [, after]) => {
  expect(run.status).toBe('ready');
  expect(execFileSync('git', ['show', `${run.reviewedCommit}:${path}`], { cwd: repo })).toEqual(Buffer.from(after));
});

it.each(['SECURITY', 'FOREMAN'] as const)('shows %s the text of UTF-16, and names what it cannot see', (role) => {
  const { text } = site.model.from(role).at(-1)!;
  expect(text).toMatch(/-Get-Item a.*\+Remove-Item a.*logo\.png is binary/s);
  expect(text).not.toContain(PASSWORD);
});

it('pipes a patch that gives those bytes, and shows no secret', async () => {
  const file = join(site.root, 'change.patch');
  const { stdout } = await site.andon('diff', run.id).pipe('base64', ['-w0']);
  writeFileSync(file, Buffer.from(stdout, 'base64'));
  expect(readFileSync(file, 'utf8')).not.toContain(PASSWORD);
  git(repo, 'apply', file);
  for (const [path, [, after]] of Object.entries(FILES))
    expect(readFileSync(join(repo, path))).toEqual(Buffer.from(after));
});
