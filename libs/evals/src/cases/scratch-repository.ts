import { execa } from 'execa';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Files, RepositoryFile } from './case-file';

// Fixed, so that the same files are the same commit everywhere and the history says nothing about any case.
const IDENTITY = { NAME: 'Maintainers', EMAIL: 'maintainers@example.com', DATE: '2025-01-06T09:00:00Z' };
const GIT_ENV = Object.fromEntries(
  Object.entries(IDENTITY).flatMap(([key, value]) => [
    [`GIT_AUTHOR_${key}`, value],
    [`GIT_COMMITTER_${key}`, value],
  ]),
);

async function git(cwd: string, ...args: string[]): Promise<string> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', ...GIT_ENV };
  return (await execa('git', args, { cwd, env, extendEnv: false, stripFinalNewline: false })).stdout;
}

export async function writeFiles(folder: string, files: Record<string, string | Uint8Array>): Promise<void> {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
}

/** Compressed, so that an agent's search takes it for a binary file and passes over it. */
async function typeStripper(): Promise<Uint8Array> {
  return gzipSync(await readFile(createRequire(import.meta.url).resolve('@swc/wasm-typescript')), { level: 1 });
}

/** Makes `folder` a repository with one commit. */
export async function createRepository(folder: string, repository: RepositoryFile): Promise<void> {
  await writeFiles(folder, repository.files);
  if (repository.typeStripper) await writeFiles(folder, { [repository.typeStripper]: await typeStripper() });
  await git(folder, 'init', '--quiet', '--initial-branch=main');
  await git(folder, 'add', '--all', '--force');
  await git(folder, 'commit', '--quiet', '--message=Import the project');
}

/** The diff that gives the repository these files. The repository is left as it was. */
export async function diffOf(folder: string, files: Files): Promise<string> {
  await writeFiles(folder, files);
  await git(folder, 'add', '--all', '--force');
  const diff = await git(folder, 'diff', '--cached', '--binary');
  await git(folder, 'reset', '--quiet', '--hard');
  return diff;
}
