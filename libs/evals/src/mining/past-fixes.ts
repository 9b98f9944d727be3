import { Git, splitNul } from '@andon/git';
import type { PathTest } from '@andon/run';
import { isUtf8 } from 'node:buffer';
import type { Files } from '../cases/case-file';
import { namesWithheld, saysFix, ticketOf } from './ticket-of-commit';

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

const MAX_FILES = 20;
const MAX_FILE_BYTES = 2 ** 20;
const SHORTEST_TICKET = 15;

/** The files that a commit adds or edits, or why a case cannot hold them. */
async function filesOfCommit(git: Git, base: string, commit: string): Promise<Files | string> {
  const listing = await git.text(['diff-tree', '-r', '-z', '--no-renames', base, commit]);
  const entries = [...listing.matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/g)];
  if (entries.length > MAX_FILES) return `It changes more than ${MAX_FILES} files.`;
  const files: Files = {};
  for (const [, mode = '', object = '', path = ''] of entries) {
    if (!mode.startsWith('100')) return `It deletes ${path}, or makes it a link.`;
    const content = await git.bytes(['cat-file', 'blob', object]);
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

async function addedCode(git: Git, base: string, commit: string, paths: string[]): Promise<string[]> {
  // A changelog repeats the message, and gives no code away.
  const code = paths.filter((path) => !/\.(md|rst|txt)$|(^|\/)(CHANGE|NEWS|HISTORY)[A-Z]*$/.test(path));
  if (code.length === 0) return [];
  const diff = await git.text(['diff-tree', '-r', '-U0', base, commit, '--', ...code]);
  return (diff.match(/(?<=^\+)(?!\+\+ ).*/gm) ?? []).filter((line) => !/^\s*(#|\/\/|\/?\*)/.test(line));
}

/** The first of these names that stands nowhere in the base. */
async function firstNew(git: Git, base: string, names: string[]): Promise<string | undefined> {
  for (const name of names) {
    const found = await git.optional(['grep', '--quiet', '--word-regexp', '--fixed-strings', name, base, '--']);
    if (found === undefined) return name;
  }
  return undefined;
}

/** Commits with one parent that change both code and tests, newest first. It only reads the repository. */
export async function* pastFixes({ folder, head, depth, all, isTest }: Search): AsyncGenerator<Candidate> {
  const git = Git.user(folder, { GIT_LITERAL_PATHSPECS: '1' });
  const format = ['-z', '--min-parents=1', '--max-parents=1', '--encoding=UTF-8', '--format=%H %P%n%B'];
  const log = await git.text(['log', '--no-show-signature', ...format, `--max-count=${depth}`, head, '--']);
  for (const entry of log.split('\0')) {
    const [, commit = '', base = '', message = ''] = /^(\w+) (\w+)\n([^]*)$/.exec(entry) ?? [];
    if (!commit || !(all || saysFix(message))) continue;
    const paths = splitNul(await git.text(['diff-tree', '-r', '-z', '--no-renames', '--name-only', base, commit]));
    if (!paths.some((path) => isTest(path)) || paths.every((path) => isTest(path))) continue;

    const subject = message.split('\n', 1)[0] ?? '';
    const files = await filesOfCommit(git, base, commit);
    if (typeof files === 'string') {
      yield { commit, subject, refusal: files };
      continue;
    }
    const { tests, solution } = splitTests(files, isTest);
    const added = await addedCode(git, base, commit, Object.keys(solution));
    const ticket = ticketOf(message, added);
    const withheld = await firstNew(git, base, namesWithheld(ticket, added, Object.values(tests)));
    if (ticket.length < SHORTEST_TICKET)
      yield { commit, subject, refusal: 'Its message says too little to be a ticket.' };
    else if (withheld)
      yield { commit, subject, refusal: `Its tests need the new name ${withheld}, which its message does not give.` };
    else yield { commit, base, subject, ticket: `${ticket}\n`, tests, solution };
  }
}
