import { BUILD_FAILURE, type TestCase } from '@andon/ecosystems';
import type { Restoration } from '@andon/git';
import type { Proof } from '@andon/run';
import type { CheckRun } from '../checks';
import type { ChangeFacts } from '../verdict/change-facts';
import { brokenOf } from '../verdict/results';
import { editsOf, putBack } from './hunks';
import type { Trial } from './trial';

export const PROOF_NOTES: Record<Proof, string> = {
  proved: 'proved. A test fails without the rest of the change, and passes with it.',
  build_failure:
    'not proved. Without the change its tests fail, but seemingly because they cannot be built or cannot import what they test.',
  passes_without: "not proved. The change's tests pass without the rest of the change.",
  timed_out: 'not proved. Without the rest of the change its tests did not end.',
  no_tests: 'not tried. The change adds or alters no test that ran.',
  only_tests: 'not tried. The change holds nothing but tests.',
  base_fails: 'not tried. The change has no test of its own, and turns red checks green that the plan does not name.',
  flaky: "not tried. A check is flaky, or the change's tests do not pass alone, so a failure would prove nothing.",
  exit_code_only: 'not proved. No check names its tests, so only exit codes are known.',
};

export interface Proved {
  proof: Proof;
  proving?: TestCase[];
}

/** All of the change but its tests, even where those stand inside a source file. */
export function withoutSource({ files, isTest }: ChangeFacts): Restoration[] {
  return files.flatMap((file) => {
    const paths = [...new Set([file.previousPath, file.path])].filter((path) => !isTest(path));
    const edits = paths.length !== 1 || file.isBinary || file.after === undefined ? [] : editsOf(file);
    if (edits.length === 0 || file.path !== file.previousPath) return paths.map((path) => ({ path }));
    const source = edits.filter((edit) => !edit.isTest);
    return source.length > 0 ? putBack(file, source) : [];
  });
}

/** Whether the change's tests would have caught the fault. It informs the gate and people, and stops nothing. */
export async function proveTests(trial: Trial, facts: ChangeFacts): Promise<Proved> {
  const title = "The base with only the change's tests";
  const restorations = withoutSource(facts);
  if (restorations.length === 0) return { proof: 'only_tests' };
  const runs = await trial.run({ title, restorations });
  const outcomes = await trial.outcomes(runs);
  const first = classify(outcomes, runs);

  // With some runners, one file that cannot be built keeps all the others from running.
  const unbuilt = facts.files
    .filter(({ path }) => facts.isTest(path))
    .filter(({ path }) => runs.flatMap(brokenOf).some(({ file, message }) => file === path || message.includes(path)))
    .map(({ path }) => ({ path }));
  const isHeldUp = outcomes.some(({ test, there }) => !there && !unbuilt.some(({ path }) => path === test.file));
  if (first.proof !== 'build_failure' || unbuilt.length === 0 || !isHeldUp) return first;
  const rest = await trial.run({ title: `${title} that can be built`, restorations: [...restorations, ...unbuilt] });
  const second = classify(await trial.outcomes(rest), rest);
  return second.proof === 'proved' ? second : first;
}

export function classify(outcomes: readonly { test: TestCase; there?: TestCase }[], runs: readonly CheckRun[]): Proved {
  if (outcomes.length === 0) return { proof: 'flaky' };
  const red = outcomes.filter(({ there }) => there?.status === 'failed');
  const proving = red.filter(({ there }) => !BUILD_FAILURE.test(there?.message ?? '')).map(({ test }) => test);
  if (proving.length > 0) return { proof: 'proved', proving };
  if (runs.some(({ fault }) => fault === 'timeout')) return { proof: 'timed_out' };
  return { proof: red.length > 0 || outcomes.some(({ there }) => !there) ? 'build_failure' : 'passes_without' };
}
