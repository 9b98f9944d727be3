import { listPaths, listWeakenings, type ChangedFile, type PathTest, type Weakening } from '@andon/guards';
import { currentPlan } from '@andon/run';
import type { Restoration } from '@andon/workspace';
import { allPass, excerpts, nameFailures } from './checks';
import type { Verification } from './verification';

const MOST_LINES_QUOTED = 200;

export interface BaseTestsResult {
  /** Why the change goes back to the writer. */
  failure?: string;
  notes: string[];
  /** For agents: quoted lines and output. */
  details: string[];
}

/** A change cannot pass by rewriting the tests that it would fail, unless the plan said why they must change. */
export async function runBaseTests(
  verification: Verification,
  files: readonly ChangedFile[],
  isTest: PathTest,
): Promise<BaseTestsResult> {
  const { job } = verification;
  const weakenings = listWeakenings(files, isTest);
  const altered = files
    .filter((file) => file.status !== 'added')
    .map((file) => file.previousPath ?? file.path)
    .filter((path) => isTest(path));
  job.guard({
    guard: 'base_tests',
    examined: { files: files.length, alteredTests: altered.length, weakenings: weakenings.length },
  });

  const quoted = weakenings.slice(0, MOST_LINES_QUOTED).map(({ path, kind, line }) => `${path}: ${kind} ${line}`);
  const listed = {
    notes: summarise(weakenings),
    details: quoted.length > 0 ? [`Taken from the tests:\n${quoted.join('\n')}`] : [],
  };
  if (altered.length === 0) return listed;

  // New tests go too, since they may lean on an altered fixture.
  const restorations: Restoration[] = [
    ...new Set([...altered, ...files.map((file) => file.path).filter((path) => isTest(path))]),
  ].map((path) => ({ path }));
  const runs = await verification.judge("The change with the base's own tests", restorations);
  if (allPass(runs)) return { ...listed, notes: [...listed.notes, "The base's own tests also pass on the new code."] };

  const details = [...listed.details, `The base's own tests, run against the new code:\n${excerpts(runs)}`];
  const explained = currentPlan(job.run)?.result?.explained ?? [];
  const unexplained = altered.filter((path) => !explained.includes(path));
  if (unexplained.length === 0) {
    const note = `The base's own tests FAIL on the new code. The change alters ${listPaths(altered)}, and the plan gives a reason for that.`;
    return { details, notes: [...listed.notes, note] };
  }
  const failure =
    `With the base's own tests, ${nameFailures(runs)}, and the plan gives no reason to alter ${listPaths(unexplained)}. ` +
    'Make the code pass those tests. If they must change, answer needs_files and name them, so that the planner decides.';
  return { ...listed, details, failure };
}

function summarise(weakenings: readonly Weakening[]): string[] {
  return [...new Set(weakenings.map(({ kind }) => kind))].map((kind) => {
    const own = weakenings.filter((weakening) => weakening.kind === kind);
    return `The change has ${own.length} ${kind}${own.length === 1 ? '' : 's'}: ${listPaths([...new Set(own.map(({ path }) => path))])}.`;
  });
}
