import { stripVTControlCharacters } from 'node:util';
import { collect, kindsWith } from './all';
import type { TestPatterns } from './ecosystem';
import { anyOf } from './formats/patterns';

/** Where projects keep tests and their fixtures. */
export const USUAL_TEST_PATHS: readonly string[] = [
  '**/{test,tests,testdata}/**',
  '{spec,e2e}/**',
  '**/*.{test,spec}.*',
  ...collect(({ tests }) => tests?.paths),
];

const usual = (kind: keyof TestPatterns, ...shared: RegExp[]): RegExp =>
  anyOf([...shared, ...collect(({ tests }) => tests?.patterns?.[kind])]);

export const USUAL_TEST_PATTERNS: TestPatterns = {
  test: usual('test'),
  skip: usual('skip', /\.[sS]kip(If|if|Unless|Test|Now|f)?\b/),
  assertion: usual('assertion', /[aA]ssert/),
};

const IN_SOURCE = collect(({ tests }) => tests?.inSource);

/** Set for a source file of a language that keeps its unit tests there. */
export const inSourceTestPatterns = (path: string): TestPatterns | undefined =>
  IN_SOURCE.find(({ extension }) => path.endsWith(`.${extension}`));

/** For each line of a source file, whether it belongs to the tests that the file holds. */
export const testLinesOf = (path: string, lines: readonly string[]): boolean[] =>
  IN_SOURCE.find(({ extension }) => path.endsWith(`.${extension}`))?.testLines(lines) ?? [];

const ISOLABLE = anyOf(collect(({ tests }) => tests?.isolable));
export const mayIsolateTests = (path: string): boolean => ISOLABLE.test(path);

const AMONG_CODE = collect(({ tests }) => tests?.amongCode);
export const TESTS_AMONG_CODE = anyOf(AMONG_CODE, 'm');
export const BUILD_FAILURE = anyOf(collect(({ tests }) => tests?.buildFailure));

/** The command, with its runner asked for the output that `countPassed` reads. */
export const verbosely = (command: string): string => [...collect(({ tests }) => tests?.verbose), command].join('; ');

/** How many tests the usual runners say that they passed. Code that ends its process early also exits with 0. */
export function countPassed(output: string): number {
  const text = stripVTControlCharacters(output);
  const total = collect(({ tests }) => tests?.countPassed?.(text)).reduce((sum, count) => sum + count, 0);
  return Math.max(0, total);
}

/** Set for a manifest or build script that holds settings for the checks. */
export const restorableKindOf = kindsWith('restoreChecks');
