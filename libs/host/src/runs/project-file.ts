import { detectCommands, renderProjectFile, type Detected } from '@andon/ecosystems';
import { codeOf, messageOf, Refusal } from '@andon/home';
import { misnamed } from '@andon/library';
import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { misnamedProjectFile } from './repository';

const MAX_FILES_SEARCHED = 20_000;

async function rootOf(folder: string): Promise<string> {
  const git = await execa('git', ['-C', folder, 'rev-parse', '--show-toplevel'], {
    reject: false,
    env: { LC_ALL: 'C' },
  });
  if (!git.failed) return git.stdout;
  if (git.code === 'ENOENT') throw new Refusal('program_missing', 'git is not on the PATH. Install it.');
  const cause = /not a git repository/.test(git.stderr)
    ? 'is not in a git repository'
    : `cannot be used (${git.stderr})`;
  throw new Refusal('bad_repository', `${resolve(folder)} ${cause}. Name a checkout with --repo, or run \`git init\`.`);
}

/** Detects from the working tree, so that it serves a repository without commits too. */
export async function writeProjectFile(folder: string, force: boolean): Promise<Detected & { file: string }> {
  const root = await rootOf(folder);
  const file = join(root, 'andon.yaml');
  // Beside an andon.yaml, nothing would point out that the other file is ignored.
  if (!existsSync(file) && (await misnamed(file))) throw misnamedProjectFile(join(root, 'andon.yml'));
  const { stdout } = await execa('git', ['-C', root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const detected = await detectCommands({
    files: stdout.split('\0').filter(Boolean),
    read: (path) => readFile(join(root, path), 'utf8').catch(() => undefined),
    maxFilesSearched: MAX_FILES_SEARCHED,
  });

  try {
    // Removed first, so that a link in its place is replaced and not written through.
    if (force) await rm(file, { force: true });
    await writeFile(file, renderProjectFile(detected), { flag: 'wx' });
  } catch (error) {
    throw codeOf(error) === 'EEXIST'
      ? new Refusal('exists', `${file} already exists. \`andon check\` validates it, and --force replaces it.`)
      : new Refusal('bad_repository', `${file} cannot be written (${messageOf(error)}). Check its permissions.`);
  }
  return { file, ...detected };
}
