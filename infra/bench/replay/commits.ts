import { isLockfile, isManifest } from '@andon/ecosystems';
import { protectionTest, testPathTest } from '@andon/guards';
import { git } from '@andon/testing';
import { execFileSync } from 'node:child_process';
import { extname } from 'node:path';

const MAX_FILES = 8;
const MAX_CHANGED_LINES = 400;

export const isTest = testPathTest();
const isProtected = protectionTest({ protectedPaths: [], allowProtected: [] });

export interface Commit {
  hash: string;
  subject: string;
  /** By path. `null` deletes the file. */
  files: Record<string, string | null>;
}

/** A small change of code and its tests, that needs no person's consent and no other dependencies. */
function isOrdinary(numstat: string[][]): boolean {
  const paths = numstat.map(([, , path = '']) => path);
  const lines = numstat.reduce((sum, [added, removed]) => sum + Number(added) + Number(removed), 0);
  const languages = paths.filter(isTest).map(extname);
  return (
    paths.length <= MAX_FILES &&
    lines <= MAX_CHANGED_LINES &&
    paths.some((path) => !isTest(path) && languages.includes(extname(path))) &&
    !paths.some((path) => isProtected(path) || isManifest(path) || isLockfile(path))
  );
}

/** The ordinary commits of the repository's main line, newest first. */
export function* ordinaryCommits(repository: string): Generator<Commit> {
  for (const hash of git(repository, 'rev-list', '--first-parent', '--min-parents=1', 'HEAD').split('\n')) {
    const diff = (...options: string[]): string[] =>
      git(repository, 'diff', '--no-renames', ...options, `${hash}^`, hash).split('\n');
    const numstat = diff('--numstat').map((line) => line.split('\t'));
    if (!isOrdinary(numstat)) continue;
    const deleted = diff('--name-only', '--diff-filter=D');
    const read = (path: string): string | null =>
      deleted.includes(path) ? null : execFileSync('git', ['show', `${hash}:${path}`], { cwd: repository }).toString();
    const files = Object.fromEntries(numstat.map(([, , path = '']) => [path, read(path)]));
    yield { hash, subject: git(repository, 'log', '-1', '--format=%s', hash), files };
  }
}
