import type { Api } from '@andon/client';
import type { Repository } from '@andon/git';
import { homeOf, Refusal } from '@andon/home';
import type { RetryRequest, RunView, StartRequest } from '@andon/protocol';
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';

type Intake = typeof import('@andon/git');

/** Does work on a user's repository. What is wrong with the repository becomes a refusal. */
export async function withIntake<T>(work: (intake: Intake) => Promise<T>): Promise<T> {
  const intake = await import('@andon/git');
  return work(intake).catch((error: unknown) => {
    throw error instanceof intake.RepositoryError ? new Refusal('bad_repository', error.message) : error;
  });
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
  await withIntake(({ createBranch }) => createBranch({ folder, branch, source, change, artifacts: api }));
  return { branch, commit: change.commit };
}

export async function projectFileOf(repository: Repository): Promise<StartRequest['projectFile']> {
  const text = await repository.readProjectFile();
  if (text !== undefined) return { name: 'andon.yaml', text };
  const misnamed = join(repository.location, 'andon.yml');
  if (!repository.local || !existsSync(misnamed)) return undefined;
  throw new Refusal('bad_settings', `${misnamed} would be ignored, and its limits with it. Rename it to andon.yaml.`);
}

/** `andon.yaml` as it is on disk: null when there is none, and undefined when the repository is not here. */
export async function projectFileNow(run: RunView): Promise<RetryRequest['projectFile']> {
  const location = localFolderOf(run);
  if (!location) return undefined;
  const cacheDir = homeOf(process.env).cache;
  return withIntake(
    async ({ openRepository }) => (await projectFileOf(await openRepository({ location, cacheDir }))) ?? null,
  );
}
