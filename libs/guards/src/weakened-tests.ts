import type { PathTest } from '@andon/run';
import { linesOf, type ChangedFile } from './changed-file';

export interface Weakening {
  path: string;
  kind: 'deleted test file' | 'deleted test' | 'new skip' | 'removed assertion';
  line: string;
}

const USUAL = {
  // The chain is bounded, because a search from every `it.` to the end of a long one takes quadratic time.
  test: /(?<![\w.])(t\.)?(it|test)['")]*(\.\w+){0,3}\(|def test|func Test|@(Parameterized)?Test\b/,
  skip: /\.([sS]kip(If|if|Unless|Test|Now|f)?|importorskip|only|todo|xfail|fixme|failing|expectedFailure)\b|(?<![\w.])[xf](it|test|describe)\(|\b(skip|todo|only):(?! *false)|@(Disabled|Ignore|skip)|raise SkipTest|go:build/,
  assertion:
    /[aA]ssert|\b[eE]xpect[.(]|\.should\b|\brequire\.[A-Z]|\bt\.(Error|Fatal|is|true|false|ok|equal|deepEqual|throws)|\braises\(/,
};
// Rust keeps unit tests in the source file, where `it.next()`, `.skip(` and `.expect(` are ordinary calls.
const RUST = { test: /#\[(\w+::)?test/, skip: /#\[ignore/, assertion: /assert/ };

const isRust = (path: string): boolean => path.endsWith('.rs');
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
  const tests = files.filter(({ path, previousPath = path }) => isTest(previousPath) || isTest(path) || isRust(path));
  const isGone = unpairedWith(tests.flatMap((file) => linesOf(file, '+')));
  const isFresh = unpairedWith(tests.flatMap((file) => linesOf(file, '-')));

  return tests.flatMap((file): Weakening[] => {
    const { path, previousPath = path, status } = file;
    if (isTest(previousPath) && (status === 'deleted' || !isTest(path)))
      return [{ path: previousPath, kind: 'deleted test file', line: '' }];
    const find = (kind: Weakening['kind'], pattern: RegExp, lines: string[]): Weakening[] =>
      lines.filter((line) => pattern.test(line)).map((line) => ({ path, kind, line: line.trim() }));
    const gone = linesOf(file, '-').filter(isGone);
    const looks = isRust(path) ? RUST : USUAL;
    return [
      ...find('deleted test', looks.test, gone),
      ...find('new skip', looks.skip, linesOf(file, '+').filter(isFresh)),
      ...find('removed assertion', looks.assertion, gone),
    ];
  });
}
