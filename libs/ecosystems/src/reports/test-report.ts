/** One test, as its runner reported it. */
export interface TestCase {
  /** Unique in its report, and the same on every commit that has this test in this place. */
  id: string;
  /** As a person would call it: its suites and its own name, without the file. */
  name: string;
  /** From the root of the repository, where the runner tells it. */
  file?: string;
  runner: string;
  status: 'passed' | 'failed' | 'skipped';
  /** Why it failed or was skipped. */
  message?: string;
  /** Its file shares no memory with other test files. */
  isIsolated?: true;
}

/** A file or package whose tests gave no verdict, because it could not be built or imported, or its process ended early. */
export interface BrokenSuite {
  name: string;
  file?: string;
  runner: string;
  message: string;
}

/** What the runners of one command reported. It has no tests where a runner started and found none. */
export interface TestReport {
  tests: TestCase[];
  broken: BrokenSuite[];
  /** A runner stopped before the end of its tests, as after a first failure, a crash or a call to exit. */
  isPartial: boolean;
}
