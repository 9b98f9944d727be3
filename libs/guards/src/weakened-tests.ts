import { inSourceTestPatterns, USUAL_TEST_PATTERNS } from '@andon/ecosystems';
import type { PathTest } from '@andon/run';
import { linesOf, type ChangedFile } from './changed-file';

export interface Weakening {
  path: string;
  kind: 'deleted test file' | 'deleted test' | 'new skip' | 'removed assertion';
  line: string;
}

const squeezed = (line: string): string => line.replace(/\s/g, '');

/** Pairs lines off with these, one for one: a new `#[test]` accounts for one that went, and not for all of them. */
function unpairedWith(others: readonly string[]): (line: string) => boolean {
  const counts = new Map<string, number>();
  const count = (line: string, more: number): number => {
    const sum = (counts.get(squeezed(line)) ?? 0) + more;
    counts.set(squeezed(line), sum);
    return sum;
  };
  for (const line of others) count(line, 1);
  return (line) => count(line, -1) < 0;
}

/** What a change takes from the tests, judged by the look of its lines. A line that only moved is not listed. */
export function listWeakenings(files: readonly ChangedFile[], isTest: PathTest): Weakening[] {
  const tests = files.filter(
    ({ path, previousPath = path }) => isTest(previousPath) || isTest(path) || inSourceTestPatterns(path),
  );
  const isGone = unpairedWith(tests.flatMap((file) => linesOf(file, '+')));
  const isFresh = unpairedWith(tests.flatMap((file) => linesOf(file, '-')));

  return tests.flatMap((file): Weakening[] => {
    const { path, previousPath = path, status } = file;
    if (isTest(previousPath) && (status === 'deleted' || !isTest(path)))
      return [{ path: previousPath, kind: 'deleted test file', line: '' }];
    const find = (kind: Weakening['kind'], pattern: RegExp, lines: string[]): Weakening[] =>
      lines.filter((line) => pattern.test(line)).map((line) => ({ path, kind, line: line.trim() }));
    const gone = linesOf(file, '-').filter(isGone);
    const patterns = inSourceTestPatterns(path) ?? USUAL_TEST_PATTERNS;
    return [
      ...find('deleted test', patterns.test, gone),
      ...find('new skip', patterns.skip, linesOf(file, '+').filter(isFresh)),
      ...find('removed assertion', patterns.assertion, gone),
    ];
  });
}
