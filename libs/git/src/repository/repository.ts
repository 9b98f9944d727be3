import { digest } from '@andon/cache';
import type { Artifacts, Source } from '@andon/run';
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { writeBundle } from '../bundle';
import { GitError } from '../git';
import { RepositoryError } from './repository-error';
import { openLocal } from './local';
import type { Origin } from './origin';
import { readRefs } from './refs';
import { isUrl, openRemote, type Login } from './remote';
import { refuseUnsupported } from './unsupported';

const PROJECT_FILE = 'andon.yaml';
const MAX_PROJECT_FILE_BYTES = 1024 * 1024;
const MAX_BUNDLES = 16;
const MAX_CANDIDATES = 20;

export interface KnownBase {
  baseCommit: string;
  bundles: string[];
}

export interface Repository {
  /** The top folder, or the URL without credentials. */
  location: string;
  key: string;
  local: boolean;
  baseCommit: string;
  hasUncommittedWork: boolean;
  /** Git cannot have both a branch `andon` and branches below `andon/`. */
  branchPrefix: 'andon/' | 'andon-';
  /** andon.yaml: from disk when the repository is local, else from the base commit. */
  readProjectFile(): Promise<string | undefined>;
  /** `known` are the bases already stored under this `key`, newest first. */
  store(known: KnownBase[], artifacts: Pick<Artifacts, 'put'>): Promise<Source>;
}

export async function openRepository(target: {
  location: string;
  base?: string;
  cacheDir: string;
  login?: Login;
}): Promise<Repository> {
  const origin =
    isUrl(target.location) || target.login
      ? await openRemote(target.location, target.base, target.cacheDir, target.login)
      : await openLocal(target.location, target.base);
  const { location, local, baseCommit, hasUncommittedWork } = origin;
  const boundary = await historyBoundary(origin);
  // An increment is only complete on bundles that were cut at the same depth, so deepening a clone starts afresh.
  const key = digest(location, boundary);
  return {
    location,
    key,
    local,
    baseCommit,
    hasUncommittedWork,
    branchPrefix: origin.branchNamedAndon ? 'andon-' : 'andon/',
    readProjectFile: () => readProjectFile(origin),
    async store(known, artifacts) {
      const stored = known.find((base) => base.baseCommit === baseCommit);
      const bundles = stored?.bundles ?? (await store(origin, boundary, known, artifacts));
      return { location, key, baseCommit, bundles, refs: await readRefs(origin, target.base) };
    },
  };
}

/** The commits below which this clone has no history. A partial clone is only sure to have its checked-out files. */
async function historyBoundary({ git, baseCommit, location }: Origin): Promise<string[]> {
  const [promisor, shallowPath] = await Promise.all([
    git.optional(['config', '--get-regexp', '^(remote\\..*\\.promisor|extensions\\.partialclone)$']),
    git.text(['rev-parse', '--git-path', 'shallow']),
  ]);
  if (promisor) return [baseCommit];
  const file = resolve(location, shallowPath);
  return existsSync(file) ? (await readFile(file, 'utf8')).split('\n').filter(Boolean).sort() : [];
}

async function store(
  origin: Origin,
  boundary: string[],
  known: KnownBase[],
  artifacts: Pick<Artifacts, 'put'>,
): Promise<string[]> {
  const { git, baseCommit } = origin;
  try {
    await refuseUnsupported(origin);
    const ancestor = await findAncestor(origin, known);
    const roots = boundary.length > 0 ? await git.text(['rev-list', '--max-parents=0', baseCommit]) : '';
    const shallow = boundary.filter((commit) => commit === baseCommit || roots.includes(commit));
    const bundle = await artifacts.put(writeBundle(git, { commit: baseCommit, shallow, since: ancestor?.baseCommit }));
    return [...(ancestor?.bundles ?? []), bundle];
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new RepositoryError(
      `Cannot read ${baseCommit} in ${origin.location}: ${error.reason}\nCheck it with \`git fsck\`.`,
    );
  }
}

async function findAncestor({ git, baseCommit }: Origin, known: KnownBase[]): Promise<KnownBase | undefined> {
  for (const base of known.filter(({ bundles }) => bundles.length < MAX_BUNDLES).slice(0, MAX_CANDIDATES)) {
    if (await git.isAncestor(base.baseCommit, baseCommit)) return base;
  }
  return undefined;
}

async function readProjectFile({ git, location, checkedOut, baseCommit }: Origin): Promise<string | undefined> {
  const refusal = new RepositoryError(`${PROJECT_FILE} in ${location} must be a plain file of at most 1 MiB. Fix it.`);
  if (checkedOut) {
    const file = join(location, PROJECT_FILE);
    if (!existsSync(file)) return undefined;
    const found = await stat(file);
    if (!found.isFile() || found.size > MAX_PROJECT_FILE_BYTES) throw refusal;
    return readFile(file, 'utf8');
  }
  const [mode, , object, size] = (await git.text(['ls-tree', '--long', baseCommit, PROJECT_FILE])).split(/\s+/);
  if (!object && (await git.text(['ls-tree', baseCommit, 'andon.yml']))) {
    throw new RepositoryError(`${location} has andon.yml, which Andon does not read. Rename it to ${PROJECT_FILE}.`);
  }
  if (!object) return undefined;
  if (!mode?.startsWith('100') || Number(size) > MAX_PROJECT_FILE_BYTES) throw refusal;
  return (await git.bytes(['cat-file', 'blob', object])).toString();
}
