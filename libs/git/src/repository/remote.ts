import { digest } from '@andon/cache';
import { proxyVariables } from '@andon/egress/outgoing';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, utimes } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Git, GitError } from '../git';
import { createGitDirectory } from '../git-directory';
import { RepositoryError } from './repository-error';
import { resolveBase } from './local';
import type { Origin } from './origin';

const FETCH = ['fetch', '--quiet', '--no-write-fetch-head', '--no-recurse-submodules', '--no-tags', '--update-shallow'];

export function isUrl(location: string): boolean {
  return /^[a-z][a-z0-9+.-]*:\/\//i.test(location) || (/^[\w.@-]+:(?!:)/.test(location) && !existsSync(location));
}

/** An SSH user name is part of the address. Over HTTP the name may itself be a token. */
export function withoutLogin(text: string): string {
  return text.replace(/(ssh:\/\/[^/:@\s]*):[^/\s]*@/gi, '$1@').replace(/(?<!ssh):\/\/[^/\s]*@/gi, '://');
}

/** What git said, without the URL's login. Gives any other error back as it is. */
export function cloneError(url: string, error: unknown, remedy: string): unknown {
  if (!(error instanceof GitError)) return error;
  const cause = withoutLogin(error.reason).split('\n')[0] || 'git did not finish';
  return new RepositoryError(`Cannot clone ${withoutLogin(url)}: ${cause}\n${remedy}`, true);
}

/** Git settings that sign in to a remote. They are asked for at each use, as a token can expire in between. */
export type Login = () => Promise<Record<string, string>>;

/** Names the remote `origin`. A URL or a setting may hold a token, so they are kept out of files and command lines. */
export async function gitWithRemote(folder: string, url: string, login?: Login): Promise<Git> {
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const settings = Object.entries({ 'remote.origin.url': url, ...(await login?.()) });
  const variables = settings.flatMap(([key, value], index): [string, string][] => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return Git.user(folder, {
    ...proxyVariables(process.env),
    GIT_DIR: folder,
    GIT_CONFIG_COUNT: `${first + settings.length}`,
    ...Object.fromEntries(variables),
  });
}

export async function openRemote(
  url: string,
  base: string | undefined,
  cacheDir: string,
  login?: Login,
): Promise<Origin> {
  const location = withoutLogin(url);
  const folder = resolve(cacheDir, 'remotes', digest(location));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // Marks the clone as in use, which keeps it from being cleaned away.
  await utimes(folder, new Date(), new Date());
  const release = await lock(folder);
  try {
    const git = await gitWithRemote(folder, url, login);
    const found = await fetchBase(git, { folder, location, base });
    const branchNamedAndon = !!(await git.commitOf('refs/heads/andon'));
    return { git, location, local: false, checkedOut: false, ...found, hasUncommittedWork: false, branchNamedAndon };
  } catch (error) {
    throw cloneError(url, error, 'Check the URL, and that `git clone` can reach it without asking for a password.');
  } finally {
    await release();
  }
}

async function lock(folder: string): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile');
  const release = await lockfile.lock(folder, {
    retries: { retries: 18_000, factor: 1, minTimeout: 100 },
    // After a suspend another process may take the lock. Git's own locks then still keep the clone whole.
    onCompromised: () => undefined,
  });
  // A fetch that was killed leaves git's locks behind.
  const leftovers = (await readdir(folder, { recursive: true })).filter((path) => path.endsWith('.lock'));
  await Promise.all(leftovers.map((path) => rm(join(folder, path), { force: true })));
  return () => release().catch(() => undefined);
}

async function fetchBase(
  git: Git,
  target: { folder: string; location: string; base?: string },
): Promise<Pick<Origin, 'baseCommit' | 'defaultBranch'>> {
  const { folder, location, base = 'HEAD' } = target;
  const listed = await git.text(['ls-remote', '--symref', 'origin']);
  const defaultBranch = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listed)?.[1];
  const refs = listed.split('\n').flatMap((line) => (line.startsWith('ref: ') ? [] : [line.split('\t')]));
  const like = refs[0]?.[0];
  if (!like) throw new RepositoryError(`${location} has no commits. Andon works from a commit, so push one first.`);
  await createGitDirectory(folder, { like, config: '[core]\nbare = true\n' });
  await git.text([...FETCH, '--prune', 'origin', '+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*']);

  const names = [base, `refs/${base}`, `refs/tags/${base}`, `refs/heads/${base}`];
  const advertised = names.map((name) => refs.find((ref) => ref[1] === name)?.[0]).find(Boolean);
  if (base === 'HEAD' && !advertised)
    throw new RepositoryError(`${location} has no default branch. Name one with --base.`);
  // The clone's own HEAD means nothing, so `HEAD~1` starts from the remote's.
  const wanted = advertised ?? base.replace(/^(HEAD|@)(?=[~^]|$)/, refs.find((ref) => ref[1] === 'HEAD')?.[0] ?? '');
  let commit = await resolveBase(git, wanted);
  if (!commit && /^[0-9a-f]{40,64}$/.test(wanted)) {
    // It may be on no branch, as a pull request's head is. If the remote refuses it, it is unknown.
    await git.text([...FETCH, 'origin', `+${wanted}:refs/bases/${wanted}`]).catch(() => undefined);
    commit = await resolveBase(git, wanted);
  }
  if (!commit) throw new RepositoryError(`${location} has no branch, tag or commit "${base}". Check --base.`);
  return { baseCommit: commit, defaultBranch };
}
