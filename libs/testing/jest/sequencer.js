import Sequencer from '@jest/test-sequencer';
import { relative } from 'node:path';

// A spec's size says little of its time, and a long one that starts last leaves the other workers idle.
const SLOWEST_FIRST = [
  /^tests\/(toolchains\/dependencies|line\/(test-results|verification))/,
  /^tests\/(controls|line|browser|forge)\//,
  /^tests\//,
  /\.property\.spec|^(infra|libs\/(agent|workspace|sandbox))\//,
  /^/,
];

const rankOf = ({ path, context }) =>
  SLOWEST_FIRST.findIndex((pattern) => pattern.test(relative(context.config.rootDir, path)));

/** Jest orders by the last run's times, and by size where it has none, as on a fresh machine. */
export default class SlowFirstSequencer extends Sequencer {
  async sort(tests) {
    const sorted = await super.sort(tests);
    return sorted.every(({ duration }) => duration) ? sorted : sorted.toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
