import type { Forge, Pull } from '@andon/forge';
import type { Remote } from '@andon/git';
import { mergesOf, type Run, type Target } from '@andon/run';
import { changeOf } from '@andon/step';

/** Someone who keeps pushing to the branch is still at work on it. */
const MOST_MERGES = 3;

export type DeliveryPlan =
  | { kind: 'refuse'; why: string }
  /** `tip` is the base branch's. `pushed` is the head of the run's branch, and `isAhead` that it has news. */
  | { kind: 'merge'; tip: string; pushed: string | undefined; isAhead: boolean }
  | { kind: 'push'; baseBranch: string };

const refuse = (why: string): DeliveryPlan => ({ kind: 'refuse', why });

export const endedTooSoon = ({ number, state }: Pull): string =>
  `Pull request ${number} was ${state} before this commit reached it. \`andon checkout\` fetches the commit.`;

/** What may be done with the reviewed commit, given the remote as it is now. It changes nothing. */
export async function planDelivery(
  run: Run,
  { target, forge, remote, pull }: { target: Target; forge: Forge; remote: Remote; pull: Pull | undefined },
): Promise<DeliveryPlan> {
  const { branch, source } = run;
  const { commit } = changeOf(run);
  if (pull && pull.state !== 'open') return refuse(endedTooSoon(pull));

  const { defaultBranch } = await forge.info();
  const asked = target.baseBranch?.replace(/^(origin|refs\/heads)\//, '');
  const baseBranch = pull?.baseBranch ?? (asked && remote.heads.has(asked) ? asked : defaultBranch);
  if (branch === defaultBranch || branch === baseBranch)
    return refuse(`Andon does not push to ${branch}, which is a base branch.`);
  if (await forge.isProtected(branch)) return refuse(`Andon does not push to ${branch}, which is protected.`);
  const tip = remote.heads.get(baseBranch);
  if (!tip || !(await remote.holds(tip, source.baseCommit))) {
    return refuse(
      `The base commit ${source.baseCommit} is not on ${baseBranch} of ${target.name}, so commits that nobody reviewed would go with this one. Push it there first.`,
    );
  }

  const pushed = remote.heads.get(branch);
  if (pushed === commit) return { kind: 'push', baseBranch };
  const known = source.parents?.[0];
  if (known && !pushed) return refuse(`The branch ${branch} has been deleted.`);
  const isAhead = pushed !== undefined && pushed !== known;
  if (isAhead && !(await remote.holds(pushed, known ?? commit))) {
    return refuse(
      `The branch ${branch} on the remote has another history than this run's, and Andon never forces a push.`,
    );
  }
  const merges = mergesOf(run).length;
  if (isAhead && merges >= MOST_MERGES)
    return refuse(`Commits keep arriving on ${branch}. Andon has merged ${MOST_MERGES} times.`);
  // The base is merged in once, as a busy one would otherwise always have moved again.
  const mustMerge = isAhead || (tip !== source.baseCommit && merges === 0);
  return mustMerge ? { kind: 'merge', tip, pushed, isAhead } : { kind: 'push', baseBranch };
}
