import { Bus } from '@andon/bus';
import { subjects } from '@andon/protocol';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { EventEmitter, once } from 'node:events';
import { z } from 'zod';

const ANY_RUN = 'any';
/** A wake-up can be lost, so a waiting request also looks by itself. */
const POLL_MS = 1000;

export const waitMsSchema = z.coerce
  .number()
  .int()
  .nonnegative()
  .max(30_000)
  .default(0)
  .describe('How long to wait for something newer than `after`.');

/** Lets a request wait for the log to grow. The bus only says when to look; PostgreSQL has the answer. */
@Injectable()
export class EventWaiter implements OnModuleInit {
  private readonly emitter = new EventEmitter().setMaxListeners(0);
  private closing = false;

  constructor(private readonly bus: Bus) {}

  onModuleInit(): void {
    this.bus.connection.subscribe(subjects.event('*', '>'), {
      callback: (_error, { subject }) => {
        this.emitter.emit(`run:${subject.split('.')[2]}`);
        this.emitter.emit(ANY_RUN);
      },
    });
  }

  /** Ends every wait, now and from now on. */
  release(): void {
    this.closing = true;
    for (const name of this.emitter.eventNames()) if (name !== 'error') this.emitter.emit(name);
  }

  /** Gives the first reading that is `enough`, or the last one when the time is up. */
  async until<T>(
    runId: string | undefined,
    waitMs: number,
    read: () => Promise<T>,
    enough: (value: T) => boolean,
  ): Promise<T> {
    const deadlineMs = Date.now() + waitMs;
    for (;;) {
      const leftMs = Math.max(0, deadlineMs - Date.now());
      // Listening starts before the reading, so that nothing falls between them.
      const signal = AbortSignal.timeout(Math.min(leftMs, POLL_MS));
      const woken = once(this.emitter, runId ? `run:${runId}` : ANY_RUN, { signal }).catch(() => undefined);
      const value = await read();
      if (enough(value) || leftMs === 0 || this.closing) return value;
      await woken;
    }
  }
}
