import { isMainThread } from 'node:worker_threads';
import { isAsking, withShim } from './environment';
import { JestReporter, watchJest } from './jest';
import { watchMocha } from './mocha';
import { watchNodeTest } from './node-test';
import { watchVitest } from './vitest';

// Every Node process of a check loads this before its own code.
if (isMainThread && isAsking()) {
  if (process.env.PATH) process.env.PATH = withShim(process.env.PATH);
  watchNodeTest();
  // The process of a node:test file has stopped asking by now.
  if (isAsking()) for (const watch of [watchJest, watchVitest, watchMocha]) watch();
}

/** @public Jest loads this file as a reporter. */
export default JestReporter;
