import { BUILD_FAILURE } from '@andon/ecosystems';
import type { Check } from '@andon/run';
import type { CheckRun } from './checks';
import { brokenOf, failed, isRed, sameCheck, testsOf } from './verdict/results';

export const MOST_BASE_RUNS = 8;
const LAST_CODE_WITHOUT_SIGNAL = 128;

type Rerun = (commands: readonly string[]) => Promise<CheckRun[]>;

export interface BaseRecord {
  /** The base's first results. */
  checks: readonly Check[];
  rerun: Rerun;
}

/** With the earlier checks that name no tests, since those may build what the wanted ones need. */
const commandsUpTo = (runs: readonly CheckRun[], wanted: (run: CheckRun) => boolean): string[] =>
  runs
    .slice(0, runs.findLastIndex(wanted) + 1)
    .filter((run) => wanted(run) || !run.report)
    .map((run) => run.command);

/** A red test is run again by its name, and what cannot be built will not be built the next time either. */
const failsUnnamed = (run: CheckRun): boolean =>
  failed(run) && !testsOf(run).some(isRed) && !brokenOf(run).some(({ message }) => BUILD_FAILURE.test(message));

/**
 * Runs such checks once more. One that now passes is flaky. On a change, which has a `base`, a whole suite that names
 * its tests is worth that only if a signal ended it, or if it varies on the base.
 */
export async function tryAgain(runs: readonly CheckRun[], rerun: Rerun, base?: readonly Check[]): Promise<CheckRun[]> {
  const mayBeChance = (run: CheckRun): boolean =>
    failsUnnamed(run) &&
    (!base || !run.report || run.exitCode > LAST_CODE_WITHOUT_SIGNAL || !!sameCheck(base, run)?.flaky);
  if (!runs.some(mayBeChance) || runs.some((run) => run.fault)) return [...runs];
  const again = await rerun(commandsUpTo(runs, mayBeChance));
  return runs.map((run) => {
    const second = sameCheck(again, run);
    if (!mayBeChance(run) || !second || second.fault || failed(second)) return run;
    return { ...second, flaky: true, output: `${run.output}\n[That failed. A second run on the same commit passed.]` };
  });
}

/** A flaky check passes only if it is seen to vary on the base too. Otherwise the change is taken to have made it so. */
export async function blameFlakiness(runs: readonly CheckRun[], base: BaseRecord): Promise<CheckRun[]> {
  const seen = [...base.checks];
  const varies = ({ command }: Check): boolean => {
    const own = seen.filter((check) => check.command === command);
    return own.some((check) => check.flaky) || (own.some(failed) && !own.every(failed));
  };
  const unexplained = (run: Check): boolean => run.flaky === true && !varies(run);

  for (let round = 0; round < MOST_BASE_RUNS && runs.some(unexplained); round++) {
    seen.push(...(await base.rerun(commandsUpTo(runs, unexplained))));
  }
  const note = '\n[It was not seen to vary on the base, so the change has made it flaky.]';
  return runs.map((run) => (unexplained(run) ? { ...run, exitCode: 1, output: run.output + note } : run));
}

export const flakinessNotes = (runs: readonly Check[]): string[] =>
  runs
    .filter((run) => run.flaky && !failed(run))
    .map((run) => `Flaky: \`${run.command}\` failed once and then passed. It varies on the base commit itself.`);
