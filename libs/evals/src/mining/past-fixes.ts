import type { PathTest } from '@andon/run';
import { execa } from 'execa';
import { isUtf8 } from 'node:buffer';
import type { Files } from '../cases/case-file';
import { ticketOf } from './ticket-of-commit';

export interface PastFix {
  commit: string;
  base: string;
  subject: string;
  ticket: string;
  tests: Files;
  solution: Files;
}

export type Candidate = PastFix | { commit: string; subject: string; refusal: string };

export interface Search {
  folder: string;
  /** The newest commit to look at. */
  head: string;
  /** How many commits to look at. */
  depth: number;
  /** Any commit that changes both code and tests, whatever its message. */
  all: boolean;
  isTest: PathTest;
}

const SAYS_FIX = /\b(fix(e[sd]|ing)?|bug(fix)?|regression|crash(es)?|incorrect(ly)?|wrong(ly)?|broken)\b/i;
const MAX_FILES = 20;
const MAX_FILE_BYTES = 2 ** 20;
const SHORTEST_TICKET = 15;

async function git(folder: string, ...args: string[]): Promise<Buffer> {
  const plain = ['-C', folder, '--no-optional-locks', '--literal-pathspecs', '-c', 'log.showSignature=false'];
  return Buffer.from(
    (await execa('git', [...plain, ...args], { encoding: 'buffer', stripFinalNewline: false })).stdout,
  );
}

/** The files that a commit adds or edits, or why a case cannot hold them. */
export async function filesOfCommit(folder: string, base: string, commit: string): Promise<Files | string> {
  const listing = (await git(folder, 'diff-tree', '-r', '-z', '--no-renames', base, commit)).toString();
  const entries = [...listing.matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/g)];
  if (entries.length > MAX_FILES) return `It changes more than ${MAX_FILES} files.`;
  const files: Files = {};
  for (const [, mode = '', object = '', path = ''] of entries) {
    if (!mode.startsWith('100')) return `It deletes ${path}, or makes it a link.`;
    const content = await git(folder, 'cat-file', 'blob', object);
    if (content.length > MAX_FILE_BYTES || !isUtf8(content)) return `${path} is over 1 MiB, or not UTF-8 text.`;
    files[path] = content.toString();
  }
  return files;
}

export function splitTests(files: Files, isTest: PathTest): Pick<PastFix, 'tests' | 'solution'> {
  const where = (wanted: boolean): Files =>
    Object.fromEntries(Object.entries(files).filter(([path]) => isTest(path) === wanted));
  return { tests: where(true), solution: where(false) };
}

/** Commits with one parent that change both code and tests, newest first. It only reads the repository. */
export async function* pastFixes({ folder, head, depth, all, isTest }: Search): AsyncGenerator<Candidate> {
  const format = ['-z', '--min-parents=1', '--max-parents=1', '--encoding=UTF-8', '--format=%H %P%n%B'];
  const log = (await git(folder, 'log', ...format, `--max-count=${depth}`, head, '--')).toString();
  for (const entry of log.split('\0')) {
    const [, commit = '', base = '', message = ''] = /^(\w+) (\w+)\n([^]*)$/.exec(entry) ?? [];
    if (!commit || !(all || SAYS_FIX.test(message))) continue;
    const listing = await git(folder, 'diff-tree', '-r', '-z', '--no-renames', '--name-only', base, commit);
    const paths = listing.toString().split('\0').filter(Boolean);
    if (!paths.some((path) => isTest(path)) || paths.every((path) => isTest(path))) continue;

    const subject = message.split('\n', 1)[0] ?? '';
    const files = await filesOfCommit(folder, base, commit);
    if (typeof files === 'string') {
      yield { commit, subject, refusal: files };
      continue;
    }
    const { tests, solution } = splitTests(files, isTest);
    // A changelog repeats the message, and gives no code away.
    const code = Object.keys(solution).filter(
      (path) => !/\.(md|rst|txt)$|(^|\/)(CHANGE|NEWS|HISTORY)[A-Z]*$/.test(path),
    );
    const diff =
      code.length > 0 ? (await git(folder, 'diff-tree', '-r', '-U0', base, commit, '--', ...code)).toString() : '';
    const added = (diff.match(/(?<=^\+)(?!\+\+ ).*/gm) ?? []).filter((line) => !/^\s*(#|\/\/|\/?\*)/.test(line));
    const ticket = ticketOf(message, added);
    yield ticket.length < SHORTEST_TICKET
      ? { commit, subject, refusal: 'Its message says too little to be a ticket.' }
      : { commit, base, subject, ticket: `${ticket}\n`, tests, solution };
  }
}
