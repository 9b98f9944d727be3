import { manifestKindOf } from '@andon/ecosystems';
import { digest } from '@andon/cache';
import type { Revision } from '@andon/git';
import type { CommandEntry } from '@andon/settings';
import type { WorkingCopyRequest } from '../working-copy';
import type { SetupResult } from '../workspace';
import type { PendingCommit } from '../pending-commit';
import type { BaseContext } from '../base-context';
import { environmentKey } from '../setup/prepared';
import { type DependencyTree, dependencyTreeOf } from './dependency-tree';
import { lock } from './lock';
import { jobsFor, type LockJob, lockfileOf, upgradeJobs } from './lock-jobs';

/** `head` is what the writer started from, and `prepared` is the base's. */
export interface RelockRequest extends WorkingCopyRequest {
  upgrade: readonly string[];
  isFinal: boolean;
}

export type Relocked = { pending: PendingCommit; lockfiles: string[] } | { failure: string };

/** The pending commit with the lockfiles that its manifests call for. */
export async function relock(pending: PendingCommit, request: RelockRequest): Promise<Relocked> {
  const { context, head: start, upgrade } = request;
  const { base, environment } = context;
  const dependencies = await dependencyTreeOf(base, pending);
  if (dependencies.problems.length > 0) return { failure: dependencies.problems.join('\n') };

  const upgrades = await upgradeJobs(upgrade, pending, environment.setup);
  const unknown = upgrade.filter((name) => !upgrades.some((job) => job.upgrade.includes(name)));
  if (unknown.length > 0) {
    return { failure: `No lockfile holds ${unknown.join(', ')}. Check the name, or set the version in the manifest.` };
  }

  const isLocked = await isKnownLocked(context, dependencies);
  const due = (await neededJobs(base, start, pending, environment.setup)).filter(
    (job) => (!isLocked || followsSource(job)) && !upgrades.some((other) => lockfileOf(other) === lockfileOf(job)),
  );
  const jobs = [...due, ...upgrades];
  if (jobs.length === 0) return { pending, lockfiles: [] };

  const result = await lock({ ...request, head: pending, start, dependencies, jobs });
  if (!result.ok) return { failure: describeFailure(result) };
  const locked = await pending.with(result.files);
  await markLocked(context, await dependencyTreeOf(base, locked));
  return { pending: locked, lockfiles: [...result.files.keys()] };
}

/** A manifest that is put back has to take its lockfile with it, so those that `start` changes count too. */
export async function neededJobs(
  base: Revision,
  start: Revision,
  pending: Revision,
  setup: readonly CommandEntry[],
): Promise<LockJob[]> {
  const manifests = [await dependencyTreeOf(base, pending), await dependencyTreeOf(base, start)].flatMap(manifestsIn);
  return jobsFor(manifests, await pending.tree(), setup);
}

/** Some installers take a lockfile as it is, or fix it unseen, so setup alone would pass one that is out of date. */
export async function checkLocks(
  request: WorkingCopyRequest,
  dependencies: DependencyTree,
): Promise<SetupResult | undefined> {
  const { context, head } = request;
  const all = jobsFor(manifestsIn(dependencies), await head.tree(), context.environment.setup);
  const jobs = all.filter((job) => !followsSource(job));
  if (jobs.length === 0 || (await isKnownLocked(context, dependencies))) return undefined;

  const { files, ...result } = await lock({ ...request, start: head, dependencies, jobs, isFinal: true });
  if (!result.ok) return result;
  if (files.size === 0) return void (await markLocked(context, dependencies));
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

function lockedKeyOf({ environment, sandbox, base }: BaseContext, { key }: DependencyTree): string {
  return digest('locked', environmentKey(environment, sandbox), base.commit, key);
}

async function isKnownLocked(context: BaseContext, dependencies: DependencyTree): Promise<boolean> {
  return (await context.cache.find('results', lockedKeyOf(context, dependencies))) !== undefined;
}

function markLocked(context: BaseContext, dependencies: DependencyTree): Promise<string> {
  return context.cache.add('results', lockedKeyOf(context, dependencies), () => Promise.resolve());
}
