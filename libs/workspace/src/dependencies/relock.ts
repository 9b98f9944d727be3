import { manifestKindOf } from '@andon/ecosystems';
import { digest } from '@andon/cache';
import type { Revision } from '@andon/git';
import type { CommandEntry } from '@andon/settings';
import type { BenchRequest } from '../bench';
import type { SetupResult } from '../contract';
import type { Draft } from '../draft';
import { environmentKey, type Ground } from '../setup/prepared';
import { type DependencyTree, dependencyTreeOf } from './dependency-tree';
import { lock } from './lock';
import { jobsFor, type LockJob, lockfileOf, upgradeJobs } from './lock-jobs';

/** `head` is what the writer started from, and `prepared` is the base's. */
export interface RelockRequest extends BenchRequest {
  upgrade: readonly string[];
  isFinal: boolean;
}

export type Relocked = { draft: Draft; lockfiles: string[] } | { failure: string };

/** The draft with the lockfiles that its manifests call for. */
export async function relock(draft: Draft, request: RelockRequest): Promise<Relocked> {
  const { ground, head: start, upgrade } = request;
  const { base, environment } = ground;
  const dependencies = await dependencyTreeOf(base, draft);
  if (dependencies.problems.length > 0) return { failure: dependencies.problems.join('\n') };

  const upgrades = await upgradeJobs(upgrade, draft, environment.setup);
  const unknown = upgrade.filter((name) => !upgrades.some((job) => job.upgrade.includes(name)));
  if (unknown.length > 0) {
    return { failure: `No lockfile holds ${unknown.join(', ')}. Check the name, or set the version in the manifest.` };
  }

  const isLocked = await isKnownLocked(ground, dependencies);
  const due = (await neededJobs(base, start, draft, environment.setup)).filter(
    (job) => (!isLocked || followsSource(job)) && !upgrades.some((other) => lockfileOf(other) === lockfileOf(job)),
  );
  const jobs = [...due, ...upgrades];
  if (jobs.length === 0) return { draft, lockfiles: [] };

  const result = await lock({ ...request, head: draft, start, dependencies, jobs });
  if (!result.ok) return { failure: describeFailure(result) };
  const locked = await draft.with(result.files);
  await markLocked(ground, await dependencyTreeOf(base, locked));
  return { draft: locked, lockfiles: [...result.files.keys()] };
}

/** A manifest that is put back has to take its lockfile with it, so those that `start` changes count too. */
export async function neededJobs(
  base: Revision,
  start: Revision,
  draft: Revision,
  setup: readonly CommandEntry[],
): Promise<LockJob[]> {
  const manifests = [await dependencyTreeOf(base, draft), await dependencyTreeOf(base, start)].flatMap(manifestsIn);
  return jobsFor(manifests, await draft.tree(), setup);
}

/** Some installers take a lockfile as it is, or fix it unseen, so setup alone would pass one that is out of date. */
export async function checkLocks(
  request: BenchRequest,
  dependencies: DependencyTree,
): Promise<SetupResult | undefined> {
  const { ground, head } = request;
  const all = jobsFor(manifestsIn(dependencies), await head.tree(), ground.environment.setup);
  const jobs = all.filter((job) => !followsSource(job));
  if (jobs.length === 0 || (await isKnownLocked(ground, dependencies))) return undefined;

  const { files, ...result } = await lock({ ...request, start: head, dependencies, jobs, isFinal: true });
  if (!result.ok) return result;
  if (files.size === 0) return void (await markLocked(ground, dependencies));
  const output = `${[...files.keys()].join(', ')} does not match the manifests. Andon locks them again when a writer finishes.`;
  const check = { command: 'compare the lockfiles', exitCode: 1, durationMs: 0, output };
  return { ok: false, cached: false, commands: [...result.commands, check] };
}

export function describeFailure({ commands }: SetupResult): string {
  return commands
    .filter(({ exitCode }) => exitCode !== 0)
    .map(({ command, exitCode, output }) => `\`${command}\` ended with exit code ${exitCode}:\n${output.trim()}`)
    .join('\n\n');
}

export function manifestsIn({ files }: DependencyTree): string[] {
  return [...files.keys()].filter(manifestKindOf);
}

/** Such a lockfile can be out of date whatever the manifests say, and its tool then refuses to build. */
const followsSource = ({ tool }: LockJob): boolean => tool.source !== undefined;

function lockedKeyOf({ environment, sandbox, base }: Ground, { key }: DependencyTree): string {
  return digest('locked', environmentKey(environment, sandbox), base.commit, key);
}

async function isKnownLocked(ground: Ground, dependencies: DependencyTree): Promise<boolean> {
  return (await ground.cache.find('results', lockedKeyOf(ground, dependencies))) !== undefined;
}

function markLocked(ground: Ground, dependencies: DependencyTree): Promise<string> {
  return ground.cache.add('results', lockedKeyOf(ground, dependencies), () => Promise.resolve());
}
