import { costCapOf, nextStepOf, remedyOf, type ReasonCode, type Run } from '@andon/run';

/** What to do about a stop. `nextStep` has the command, and `remedy` is for a page with a form in its place. */
export function adviceOf({ id, settings }: Run, code: ReasonCode): { remedy: string; nextStep: string } {
  const { runCostUsd } = settings.limits;
  if (code !== 'cost_budget' || costCapOf(settings) !== runCostUsd)
    return { remedy: remedyOf(code), nextStep: nextStepOf(code, id) };
  const remedy = `Raise this run's own cap of $${runCostUsd}`;
  const otherwise = 'If limits.dayCostUsd is what ran out, raise that in config.yaml first.';
  return { remedy, nextStep: `${remedy} with \`andon retry ${id} --max-cost DOLLARS\`. ${otherwise}` };
}
