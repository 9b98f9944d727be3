import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** A temporary folder, and what has been started in it. */
export interface Scratch {
  folder: string;
  /** Stops the part at the end, before all that were started earlier. */
  use<Part extends { stop(): Promise<unknown> }>(part: Part): Part;
}

export async function withScratch<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'andon-scratch-'));
  const started: { stop(): Promise<unknown> }[] = [];
  try {
    return await work({ folder, use: (part) => (started.unshift(part), part) });
  } finally {
    for (const part of started) await part.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Polls until `read` gives something truthy. */
export async function until<T>(
  what: string,
  read: () => T | false | undefined | Promise<T | false | undefined>,
  timeoutMs = 300_000,
  everyMs = 50,
): Promise<T> {
  for (const deadlineMs = Date.now() + timeoutMs; Date.now() < deadlineMs; await sleep(everyMs)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`After ${timeoutMs / 1000} s, still waiting until ${what}.`);
}

export function wholeNumber(flag: string, text: string | number, least = 1): number {
  if (Number.isInteger(Number(text)) && Number(text) >= least) return Number(text);
  console.error(`Give ${flag} a whole number from ${least} up.`);
  return process.exit(2);
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export const describeMachine = (): string =>
  `${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)}, Node ${process.versions.node}`;
