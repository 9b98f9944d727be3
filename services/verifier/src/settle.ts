import type { TestCase } from '@andon/ecosystems';
import { lookBehindFailures, reachOnBase, type Probe } from './behind-failures';
import type { CheckRun } from './checks';
import { blameFlakiness, tryAgain } from './flaky-checks';
import { settleFlakyTests } from './flaky-tests';
import type { ChangeFacts } from './verdict/change-facts';
import { compare } from './verdict/compare';
import { sameCheck, testsOf, type CheckResult } from './verdict/results';
import { inTime, THE_BASE, THE_CHANGE, type Variant, type Verification } from './verification';

/** Results that a verdict may rest on. `base` has gained the tests that only a narrowed run reached. */
export interface Settled {
  base: CheckResult[];
  runs: CheckRun[];
  notes: string[];
}

/** Runs all checks on a variant of the change, traces flakiness to it or to the base, and looks behind known failures. */
export async function runAndSettle(
  verification: Verification,
  variant: Variant,
  baseResults: Promise<readonly CheckResult[]>,
  facts: ChangeFacts,
): Promise<Settled> {
  const first = inTime(variant, await verification.run(variant));
  const base = await baseResults;
  const again = await tryAgain(first, (commands) => verification.run(variant, commands), base);
  const runs = await blameFlakiness(again, {
    checks: base,
    rerun: async (commands) => inTime(THE_BASE, await verification.run(THE_BASE, commands)),
  });
  const files = variant === THE_CHANGE ? facts.files : [];

  const settled = await Promise.all(
    runs.map(async (run) => {
      const probe: Probe = async (side, wanted) => {
        const on = side === 'base' ? THE_BASE : variant;
        return sameCheck(inTime(on, await verification.runSome(on, new Map([[run.command, wanted]]), runs)), run);
      };
      const rerun = (side: 'base' | 'change') => async (only: readonly TestCase[]) =>
        testsOf(await probe(side, { only }));
      const old = await reachOnBase(compare(sameCheck(base, run), run, files), facts, probe);
      const check = await settleFlakyTests(compare(old, run, files), { change: rerun('change'), base: rerun('base') });
      return lookBehindFailures(compare(old, check, files), { ...facts, files }, probe);
    }),
  );
  return {
    base: settled.flatMap((each) => each.base ?? []),
    runs: settled.map(({ check }) => check),
    notes: settled.flatMap(({ notes }) => notes),
  };
}
