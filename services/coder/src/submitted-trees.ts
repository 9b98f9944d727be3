import { currentPlan, mergesOf, type Run, type Step } from '@andon/run';
import { PREPARE } from '@andon/workflow';

/**
 * The trees that a writer may not submit again. One that no judge rejected may come back once there is news: a new
 * plan, if its own checks passed, or commands that a person has fixed.
 */
export function submittedTrees(run: Run): string[] {
  const prepared = run.steps.findLast((step) => step.node === PREPARE)?.step ?? 0;
  const planned = Math.max(prepared, currentPlan(run)?.step ?? 0);
  const stands = (verdict: Step): boolean => {
    if (verdict.service !== 'verifier') return true;
    return verdict.step > (verdict.result?.checks?.some((check) => check.exitCode !== 0) ? prepared : planned);
  };
  const rejected = run.steps.filter((step) => step.outcome === 'failed' && stands(step)).map((step) => step.commit);

  // What was given or merged has been before people or judges as it is. A conflict's tree has not.
  const inherited = [run.given, ...mergesOf(run).map(({ change }) => change)].flatMap((change) =>
    change && !change.conflicts ? change.tree : [],
  );

  const seen = new Set<string>();
  const written = run.steps.flatMap(({ step, outcome, result }) => {
    if (outcome !== 'passed' || !result?.change) return [];
    const { tree, commit } = result.change;
    const isNew = !seen.has(tree);
    seen.add(tree);
    return (isNew && step > planned) || rejected.includes(commit) ? tree : [];
  });
  return [...inherited, ...written];
}
