import { linesOf, type ChangedFile } from './changed-file';
import type { PathTest } from './globs';

export interface Weakening {
  path: string;
  kind: 'deleted test file' | 'deleted test' | 'new skip' | 'removed assertion';
  line: string;
}

const TEST = /\b(it|test)\b['")]*(\.\w+)*\(|\bdef test|\bfunc Test|#\[(\w+::)?test|@(Parameterized)?Test\b/;
const SKIP =
  /\.(skip|skipIf|skipif|only|todo|xfail|Skip|Skipf|SkipNow|skipTest|expectedFailure)\b|\b(xit|xtest|xdescribe|fit|fdescribe)\(|\b(skip|todo|only): (?!false)|#\[ignore|@(Disabled|Ignore|skip)|go:build/;
const ASSERTION =
  /assert|\bexpect\(|\.should\b|\brequire\.[A-Z]|\bt\.(Error|Fatal|is|true|false|ok|equal|deepEqual|throws)|\.raises\(/i;

const squeezed = (line: string): string => line.replace(/\s/g, '');

/** What a change takes from the tests, judged by the look of its lines. A line that only moved is not listed. */
export function listWeakenings(files: readonly ChangedFile[], isTest: PathTest): Weakening[] {
  // Rust keeps unit tests in the source file.
  const tests = files.filter(({ path, previousPath = path }) => isTest(previousPath) || path.endsWith('.rs'));
  const [added, removed] = (['+', '-'] as const).map(
    (sign) => new Set(tests.flatMap((file) => linesOf(file, sign).map(squeezed))),
  );

  return tests.flatMap((file): Weakening[] => {
    const { path, previousPath = path, status } = file;
    if (isTest(previousPath) && (status === 'deleted' || !isTest(path)))
      return [{ path: previousPath, kind: 'deleted test file', line: '' }];
    const find = (kind: Weakening['kind'], pattern: RegExp, lines: string[]): Weakening[] =>
      lines.filter((line) => pattern.test(line)).map((line) => ({ path, kind, line: line.trim() }));
    const gone = linesOf(file, '-').filter((line) => !added?.has(squeezed(line)));
    const fresh = linesOf(file, '+').filter((line) => !removed?.has(squeezed(line)));
    // In Rust source, `.skip(` and `.expect(` are ordinary calls.
    const [skip, assertion] = path.endsWith('.rs') ? [/#\[ignore/, /assert/] : [SKIP, ASSERTION];
    return [
      ...find('deleted test', TEST, gone),
      ...find('new skip', skip, fresh),
      ...find('removed assertion', assertion, gone),
    ];
  });
}
