import { isMainThread } from 'node:worker_threads';
import { ASKING } from '../../reports/runner';
import { withShim } from './environment';
import { watchNodeTest } from './node-test';

// Every Node process of a check loads this before its own code.
if (isMainThread && process.env[ASKING]) {
  if (process.env.PATH) process.env.PATH = withShim(process.env.PATH);
  watchNodeTest();
}
