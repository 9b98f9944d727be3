import { Bus, ensureStreams, queuedPointers } from '@andon/bus';
import { subjects } from '@andon/protocol';
import { stepServiceSchema } from '@andon/run';
import { JetStreamApiError } from '@nats-io/jetstream';
import { TimeoutError } from '@nats-io/transport-node';
import pRetry from 'p-retry';
import type { Pointer } from './batch';

const REISSUE_WINDOW_MS = 2000;
const START_RETRIES = 6;

/** The pointers on the bus. They are sent without waiting for JetStream, because the sweep makes up for any that is lost. */
export class WorkQueue {
  constructor(
    private readonly bus: Bus,
    private readonly replicas: number | undefined,
  ) {}

  ensure(): Promise<void> {
    return ensureStreams(this.bus, this.replicas);
  }

  /** A cluster does not answer while it elects a leader, as it does after another engine has made or grown a stream. */
  ensureAtStart(): Promise<void> {
    return pRetry(() => this.ensure(), {
      retries: START_RETRIES,
      factor: 1,
      shouldRetry: ({ error }) => error instanceof TimeoutError || error instanceof JetStreamApiError,
    });
  }

  send(pointers: readonly Pointer[]): void {
    if (this.bus.connection.isClosed()) return;
    for (const { service, ...work } of pointers)
      this.bus.connection.publish(subjects.work(service), JSON.stringify(work));
  }

  /** Engines that find the same gap at the same time fill it once. */
  async resend(pointers: readonly Pointer[]): Promise<void> {
    const window = Math.floor(Date.now() / REISSUE_WINDOW_MS);
    const sent = pointers.map(({ service, ...work }) =>
      this.bus.jetStream.publish(subjects.work(service), JSON.stringify(work), {
        msgID: `${work.runId}:${work.step}:${window}`,
      }),
    );
    await Promise.all(sent);
  }

  /** By service. It repairs a bus that was wiped. */
  async queued(): Promise<Map<string, number>> {
    const queued = await queuedPointers(this.bus).catch(() => undefined);
    if (queued && stepServiceSchema.options.every((service) => queued.has(service))) return queued;
    await this.ensure();
    return queuedPointers(this.bus);
  }
}
