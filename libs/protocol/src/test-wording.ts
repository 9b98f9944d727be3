// The CLI and the console load this file without zod, so it imports only types.
import type { Check, Hunk, StepResult, TestSummary } from '@andon/run';

/** What a verification knows of its tests. A run's view and a step's result both fit. */
export interface TestFacts extends Pick<StepResult, 'checks' | 'untested' | 'untried'> {
  tests?: TestSummary | null;
}

export interface TestList {
  label: string;
  /** Names from the project. Whoever shows them must keep them text. */
  items: string[];
}

export interface TestWording {
  /** Andon's own words. */
  headline: string;
  /** None is empty, and what needs a reader most comes first. */
  lists: TestList[];
}

const EXIT_CODE_ONLY = 'Only exit codes are known: no check reports its tests, so Andon cannot tell that any ran.';

const placeOf = ({ file, startLine, endLine }: Hunk): string =>
  `${file}:${startLine}${endLine > startLine ? `-${endLine}` : ''}`;

function countsOf({ passed, failed, skipped, added, knownFailing, omitted }: TestSummary): string {
  // Beside a red test, a bare "0 failed" would not be true.
  const failures = knownFailing.length > 0 ? `${failed} newly failed` : `${failed} failed`;
  const counts = [`${passed} passed`, failures, skipped > 0 && `${skipped} skipped`];
  return [
    `${counts.filter(Boolean).join(', ')}.`,
    added > 0 && `The change adds ${added} ${added === 1 ? 'test' : 'tests'}.`,
    omitted && `The lists leave out ${omitted} of the names.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What every reader is told of a verification's tests. Undefined if no check ran. */
export function describeTests({ checks = [], tests, untested = [], untried = [] }: TestFacts): TestWording | undefined {
  if (checks.length === 0) return undefined;
  const unnamed = checks.filter((check) => check.tests === undefined).map(({ command }) => command);
  const lists = Object.entries({
    Failing: tests?.failing,
    'Red on the base too': tests?.knownFailing,
    'Flaky on the base too': tests?.flaky,
    'Removed or changed, as planned': tests?.removed,
    'Changed lines that no test notices': untested.map(placeOf),
    'Changed lines not tried against the tests': untried.map(placeOf),
    'Red on the base, now green': tests?.fixed,
    'Tests that prove the change': tests?.proving,
    'Known only by exit code': tests ? unnamed : [],
  }).flatMap(([label, items]) => (items?.length ? [{ label, items }] : []));
  return { headline: tests ? countsOf(tests) : EXIT_CODE_ONLY, lists };
}

/** How one check ended, such as "exit code 0, 41 tests". */
export const describeCheck = ({ exitCode, tests, flaky, tolerated }: Check): string =>
  [
    `exit code ${exitCode}`,
    tests !== undefined && `${tests} ${tests === 1 ? 'test' : 'tests'}`,
    flaky && 'flaky',
    tolerated && 'no new failure',
  ]
    .filter(Boolean)
    .join(', ');
