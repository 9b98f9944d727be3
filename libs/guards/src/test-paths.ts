import { USUAL_TEST_PATHS } from '@andon/ecosystems';
import { matcherOf, type PathTest } from '@andon/run';

export const testPathTest = (testPaths: readonly string[] = USUAL_TEST_PATHS): PathTest => matcherOf(testPaths);
