import type { Api } from '@andon/client';
import type { Repository } from '@andon/git';
import { type Home, homeOf, Refusal } from '@andon/home';
import type { RetryRequest, RunView, StartRequest } from '@andon/protocol';
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';

export interface OpenedRepository {
  repository: Repository;
  projectFile: StartRequest['projectFile'];
}

/** A user's repository, at `base`. Git's code is loaded only here, since every command loads this file. */
export async function openRepository(home: Home, location: string, base?: string): Promise<OpenedRepository> {
  const repository = await (await import('@andon/git')).openRepository({ location, base, cacheDir: home.cache });
  const text = await repository.readProjectFile();
  const misnamed = join(repository.location, 'andon.yml');
  if (text === undefined && repository.local && existsSync(misnamed)) throw misnamedProjectFile(misnamed);
  return { repository, projectFile: text === undefined ? undefined : { name: 'andon.yaml', text } };
}

export const misnamedProjectFile = (file: string): Refusal =>
  new Refusal('bad_settings', `${file} would be ignored, and its limits with it. Rename it to andon.yaml.`);

/** Stores the base commit through the API, apart from what it has already. */
export async function uploadRepository(
  api: Api,
  { repository, projectFile }: OpenedRepository,
): Promise<Pick<StartRequest, 'source' | 'projectFile'>> {
  return { source: await repository.store(await api.knownBases(repository.key), api), projectFile };
}

/** The checkout that a run started from, if this machine has it. */
export function localFolderOf({ source: { location } }: RunView): string | undefined {
  return isAbsolute(location) && existsSync(location) ? location : undefined;
}

export async function checkOut(api: Api, run: RunView, folder: string): Promise<{ branch: string; commit: string }> {
  const { id, branch, change, source } = run;
  if (!branch || !change) {
    throw new Refusal('no_change', `${id} has made no change. \`andon show ${id}\` says how far it got.`);
  }
  await (await import('@andon/git')).createBranch({ folder, branch, source, change, artifacts: api });
  return { branch, commit: change.commit };
}

/** `andon.yaml` as it is on disk: null when there is none, and undefined when the repository is not here. */
export async function projectFileNow(run: RunView): Promise<RetryRequest['projectFile']> {
  const location = localFolderOf(run);
  if (!location) return undefined;
  return (await openRepository(homeOf(process.env), location)).projectFile ?? null;
}
