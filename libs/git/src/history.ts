import { posix } from 'node:path';
import { readSelection } from './diff';
import { type Git, GitError, splitNul } from './git';
import type { Revision } from './mirror';

type Hide = (path: string) => boolean;

const DEFAULT_LIMIT = 20;
const MAX_LIMIT = 200;
const MAX_OUTPUT_BYTES = 100_000;
const MOST_FILES_DECODED = 20;
const TIMEOUT_MS = 60_000;
const LOG = ['-c', 'core.quotePath=false', 'log', '--date=short', '--no-renames'];
const BRIEF = '--format=%h %ad %an%n    %s';
const NOTHING = 'No commit matches.';

export interface HistoryQuery {
  path?: string;
  /** Text that a commit added or removed, or that its message holds. */
  search?: string;
  /** Shows this commit's patch. */
  commit?: string;
  limit?: number;
}

/** Reads history outside the sandbox, for agents without a shell too, and keeps hidden files out of what it gives. */
export async function readHistory(head: Revision, query: HistoryQuery, hide: Hide): Promise<string> {
  const path = posix.normalize((query.path || '.').replace(/^\/workspace(\/|$)/, './'));
  if (/^(\/|\.\.(\/|$))/.test(path)) return `${query.path} is outside the repository.`;
  if (Object.values(query).some((value) => String(value).includes('\0'))) return 'The query holds a NUL character.';
  const scope = /^\.\/?$/.test(path) ? [] : [`:(literal)${path}`];
  const limit = `--max-count=${Math.min(Math.max(Math.trunc(query.limit || DEFAULT_LIMIT), 1), MAX_LIMIT)}`;
  const { git, commit } = head;
  try {
    if (query.commit) return await showCommit(head, query.commit, scope, hide);
    if (!query.search) return (await read(git, [limit, BRIEF, commit, '--', ...scope])) || NOTHING;
    const pickaxe = [limit, `-S${query.search}`, commit];
    const [changes, messages] = await Promise.all([
      visibleScope(git, pickaxe, scope, hide).then((paths) =>
        read(git, [BRIEF, '--name-only', ...pickaxe, '--', ...paths]),
      ),
      read(git, [limit, BRIEF, '--fixed-strings', '-i', `--grep=${query.search}`, commit, '--', ...scope]),
    ]);
    return (
      `Commits that add or remove the text:\n${changes || NOTHING}\n\n` +
      `Commits whose message holds it:\n${messages || NOTHING}`
    );
  } catch (error) {
    if (error instanceof GitError) return `The history could not be read (${error.reason}). Narrow the query.`;
    throw error;
  }
}

async function showCommit(head: Revision, name: string, scope: string[], hide: Hide): Promise<string> {
  // Anything richer could name a blob, as in `HEAD:.env`.
  const isPlain = /^(HEAD|[0-9a-f]{4,64})([~^]\d*)*$/i.test(name);
  const commit = isPlain ? await head.git.commitOf(name.replace(/^HEAD/i, head.commit)) : undefined;
  if (!commit) return `There is no commit ${name} in this history. Give a commit's hash.`;
  const selection = ['--no-walk', '--first-parent', '-m', commit];
  const paths = await visibleScope(head.git, selection, scope, hide);
  const [message, patch] = await Promise.all([
    read(head.git, ['--no-walk', commit]),
    read(head.git, ['--format=', '--patch', ...selection, '--', ...paths]),
  ]);
  return [`${message}\n`, patch, ...(await decodedPatches(head.git, commit, selection, paths))].join('\n');
}

/** Git's own patch only names a file that it calls binary, such as one in UTF-16. */
async function decodedPatches(git: Git, commit: string, selection: string[], paths: string[]): Promise<string[]> {
  const counts = await git.text([...LOG, '--format=', '--numstat', '-z', ...selection, '--', ...paths], {
    timeoutMs: TIMEOUT_MS,
  });
  const binaries = splitNul(counts).flatMap((entry) => /^-\t-\t(.*)/s.exec(entry)?.[1] ?? []);
  if (binaries.length === 0) return [];
  const scope = binaries.slice(0, MOST_FILES_DECODED).map((path) => `:(literal)${path}`);
  const options = ['--root', '--no-commit-id', '--diff-merges=first-parent'];
  const { files } = await readSelection(git, [...options, commit, '--', ...scope]);
  return files.flatMap(({ binary, patch }) => (binary ? [] : bounded(Buffer.from(patch))));
}

/** Excludes hidden files until none is selected. Even the fact that a search matches one would give it away. */
async function visibleScope(git: Git, selection: string[], scope: string[], hide: Hide): Promise<string[]> {
  const paths = [...scope];
  for (;;) {
    const args = [...LOG, '--format=', '--name-only', '-z', ...selection, '--', ...paths];
    const hidden = splitNul(await git.text(args, { timeoutMs: TIMEOUT_MS })).filter(hide);
    if (hidden.length === 0) return paths;
    const exclusions = [...new Set(hidden)].map((path) => `:(exclude,literal)${path}`);
    if (exclusions.some((exclusion) => paths.includes(exclusion))) {
      throw new GitError(['log'], 'a hidden file cannot be left out', undefined);
    }
    paths.push(...exclusions);
  }
}

async function read(git: Git, args: string[]): Promise<string> {
  return bounded(await git.head([...LOG, ...args], MAX_OUTPUT_BYTES + 1, { timeoutMs: TIMEOUT_MS }));
}

const bounded = (output: Buffer): string =>
  output.length > MAX_OUTPUT_BYTES
    ? `${output.toString('utf8', 0, MAX_OUTPUT_BYTES)}\n[The rest is left out. Narrow the query with a path.]`
    : output.toString().trimEnd();
