import type { TestCase } from '@andon/ecosystems';
import type { CheckRun } from '../checks';
import { pairTests } from '../verdict/compare';
import { isPassed, sameCheck, testsOf, type CheckResult } from '../verdict/results';
import { THE_CHANGE, type Narrowing, type Variant, type Verification } from '../verification';

const SHORTEST_TIMEOUT_MS = 60_000;

/** Runs the same few tests on the change, and on the change with parts of it put back. */
export class Trial {
  /** On the change itself. A test that fails there, for want of its neighbours, shows nothing about a variant. */
  readonly control: Promise<CheckRun[]>;
  private readonly runs = new Map<string, Promise<CheckRun[]>>();

  constructor(
    private readonly verification: Verification,
    private readonly narrowing: Narrowing,
    private readonly known: readonly CheckResult[],
    control?: CheckRun[],
  ) {
    this.control = control ? Promise.resolve(control) : this.run(THE_CHANGE);
  }

  run(variant: Variant): Promise<CheckRun[]> {
    const key = JSON.stringify(variant.restorations);
    // The fault may be a loop that never ends.
    const timeoutMs = Math.max(SHORTEST_TIMEOUT_MS, 5 * durationOf(this.known));
    const runs = this.runs.get(key) ?? this.verification.runSome(variant, this.narrowing, this.known, timeoutMs);
    this.runs.set(key, runs);
    return runs;
  }

  /** Each chosen test that passes on the change, with its result in `runs` if it has one. */
  async outcomes(runs: readonly CheckRun[]): Promise<{ test: TestCase; there?: TestCase }[]> {
    return (await this.control).flatMap((check) => {
      const { only, onlyFiles } = this.narrowing.get(check.command) ?? { only: [] };
      const passed = testsOf(check).filter(isPassed);
      const chosen = only
        ? [...pairTests(only, passed).keys()]
        : passed.filter(({ file = '' }) => onlyFiles?.includes(file));
      const pairs = pairTests(testsOf(sameCheck(runs, check)), chosen);
      return chosen.map((test) => ({ test, there: pairs.get(test) }));
    });
  }
}

export const durationOf = (checks: readonly CheckResult[]): number =>
  checks.reduce((sum, { durationMs }) => sum + durationMs, 0);
