import {
  isDiskFull,
  diskShortage,
  diskOrQuotaShortage,
  SPACE_TO_START,
  SPACE_TO_WRITE,
  waitForSpace,
} from '@andon/home';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunningServer } from './listen';
import { lastLines } from './owned-process';

const CHECK_MS = 500;
/** A nats-server whose write has failed hangs as it shuts down. */
const STOP_MS = 500;

export interface Supervised {
  url: string;
  /** Resolves, with how, when the server has ended for good and nobody asked it to. */
  lost: Promise<string>;
  stop(): Promise<void>;
}

/** On a disk that is still full, the server could not even log why it ended. */
async function endedByFullDisk(folder: string, server: RunningServer): Promise<boolean> {
  const message = lastLines(await server.process.readLog().catch(() => ''));
  return isDiskFull({ message }) || diskOrQuotaShortage(folder, SPACE_TO_START) !== undefined;
}

/** Keeps a server going through a full disk. One that the disk has ended or broken starts again once there is room. */
export async function supervise(folder: string, start: () => Promise<RunningServer>): Promise<Supervised> {
  let server = await start();
  const { url } = server;
  const stopping = new AbortController();
  const { signal } = stopping;

  async function restart(): Promise<void> {
    await waitForSpace(folder, SPACE_TO_START, { timeoutMs: Infinity, signal });
    await server.process.stop(STOP_MS);
    if (signal.aborted) return;
    try {
      server = await start();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      await sleep(CHECK_MS);
      return restart();
    }
    if (server.url !== url) throw new Error('its port was taken while the disk was full');
  }

  async function watch(): Promise<string | undefined> {
    for (let wasFull = false; ;) {
      await sleep(CHECK_MS, undefined, { signal, ref: false }).catch(() => undefined);
      if (signal.aborted) return undefined;
      const how = server.process.howEnded();
      if (how && !wasFull && !(await endedByFullDisk(folder, server))) return how;
      if (how || (await server.needsRestart?.(wasFull))) await restart();
      wasFull = diskShortage(folder, SPACE_TO_WRITE) !== undefined;
    }
  }

  const watching = watch().catch((error: Error) => error.message);
  return {
    url,
    lost: new Promise((resolve) => {
      void watching.then((how) => how && !signal.aborted && resolve(`ended (${how}). See ${server.logFile}.`));
    }),
    async stop(): Promise<void> {
      stopping.abort();
      await watching;
      await server.process.stop();
    },
  };
}
