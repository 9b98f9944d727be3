import { z } from 'zod';

const count = z.int().nonnegative();

/** Events stay small, so each list of a summary ends here. The step's `testResults` artifact has every test. */
export const MOST_TESTS_NAMED = 200;

/** A commit's tests, judged against the base's. */
export const testSummarySchema = z.object({
  passed: count,
  /** Those that count against the change: new failures, and tests that passed on the base and did not run. */
  failed: count,
  skipped: count,
  /** Those that ran, and that the base does not have. */
  added: count,
  /** Red on the base too, and tolerated. */
  knownFailing: z.array(z.string()),
  /** Seen to vary on the base too, and tolerated. */
  flaky: z.array(z.string()),
  /** The names of `failed`. */
  failing: z.array(z.string()),
  /** Red on the base, and green now. */
  fixed: z.array(z.string()),
  /** Green on the base, and changed or removed with the plan's leave. */
  removed: z.array(z.string()),
  /** Red without the rest of the change, and green with it. */
  proving: z.array(z.string()),
  /** How many names the lists leave out. */
  omitted: count.optional(),
});
export type TestSummary = z.infer<typeof testSummarySchema>;

/** Lines of the change's version of a file. A hunk that only deletes has the line before the gap. */
export const hunkSchema = z.object({ file: z.string(), startLine: count, endLine: count });
export type Hunk = z.infer<typeof hunkSchema>;
