import { execFileSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from '../../fleet/harness';
import { TESTS } from './project';

const END = 255;

export interface Tally {
  folder: string;
  path: string;
  /** What has run since the last call: how often the whole suite did, and all tests as a multiple of it. */
  take(): { fullRuns: number; testsRun: number };
}

/** Counts tests from outside, whatever a version logs. It is a pipe, as a sandbox can write to nothing else that is mounted. */
export function openTally(scratch: Scratch): Tally {
  const folder = join(scratch.folder, 'tally');
  const path = join(folder, 'pipe');
  mkdirSync(folder);
  execFileSync('mkfifo', [path]);
  const pipe = openSync(path, 'r+');
  scratch.use({ stop: () => Promise.resolve(closeSync(pipe)) });
  return {
    folder,
    path,
    take() {
      // A read of an empty pipe would wait.
      writeSync(pipe, Buffer.of(END));
      const buffer = Buffer.alloc(65_536);
      const numbers = [...buffer.subarray(0, readSync(pipe, buffer) - 1)];
      const runs = Array.from({ length: TESTS }, (_, test) => numbers.filter((number) => number === test).length);
      return { fullRuns: Math.min(...runs), testsRun: numbers.length / TESTS };
    },
  };
}
