import type { TestSummary } from '../src';

export const NO_TESTS: TestSummary = {
  ...{ passed: 0, failed: 0, skipped: 0, added: 0 },
  ...{ knownFailing: [], flaky: [], failing: [], fixed: [], removed: [], proving: [] },
};
