import { matcherOf, type PathTest } from '@andon/run';

/** Where the five ecosystems keep tests and their fixtures. */
export const USUAL_TEST_PATHS = [
  '**/{test,tests,__tests__,__snapshots__,__mocks__,testdata}/**',
  '{spec,e2e}/**',
  '**/*.{test,spec,test-d}.*',
  '**/*_test.{go,py}',
  '**/{test_*,tests,conftest}.py',
  '**/test.{js,mjs,cjs,ts}',
  '**/tests.rs',
];

export const testPathTest = (testPaths: readonly string[] = USUAL_TEST_PATHS): PathTest => matcherOf(testPaths);
