import { Bus, log, PeriodicTask, trimEvents } from '@andon/bus';
import { RelayRepository, type EventRow } from '@andon/store';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { headers } from '@nats-io/transport-node';
import { cloudEventOf } from './cloud-event';
import { WorkQueue } from './work-queue';

const PAGE = 500;
/** Events gather for this long, which keeps publishing out of the way of the next hand-off. */
const GATHER_MS = 40;
/** After this many events, the stream's size is looked at. */
const TRIM_EVENTS = 5000;
const ACK_MS = 2000;
const LOCKED_IDLE_MS = 2 * ACK_MS;

/**
 * Publishes the log in the order of commit, one engine at a time, and notes in PostgreSQL how far it has come. Each
 * message names the one before it, and JetStream refuses it unless that one is the stream's last. So no event overtakes
 * one that was lost, and an acknowledgement of the last vouches for them all.
 */
@Injectable()
export class Relay implements OnModuleInit, OnModuleDestroy {
  private readonly task = new PeriodicTask('Publishing events', 1000, () => this.relay());
  private gathering?: NodeJS.Timeout;
  /** After a fault, every message is acknowledged, to learn how many got through. */
  private ackEach = false;
  private untrimmed = 0;

  constructor(
    private readonly cursor: RelayRepository,
    private readonly bus: Bus,
    private readonly queue: WorkQueue,
  ) {}

  onModuleInit(): void {
    this.task.start();
  }

  async onModuleDestroy(): Promise<void> {
    clearTimeout(this.gathering);
    await this.task.stop();
  }

  wake(): void {
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      this.task.wake();
    }, GATHER_MS).unref();
  }

  private async relay(): Promise<void> {
    const { read, published } = await this.cursor.advance(PAGE, LOCKED_IDLE_MS, (rows) => this.publish(rows));
    this.ackEach = published < read;
    if (this.ackEach) await this.queue.ensure();
    if (published > 0 && (this.ackEach || read === PAGE)) this.task.wake();
    this.untrimmed += published;
    if (this.untrimmed < TRIM_EVENTS) return;
    this.untrimmed = 0;
    await trimEvents(this.bus);
  }

  /** Gives how many of the rows, from the first, JetStream is known to have. */
  private async publish(rows: readonly EventRow[]): Promise<number> {
    const counts: Promise<number>[] = [];
    for (const [index, row] of rows.entries()) {
      const { subject, payload } = cloudEventOf(row, this.bus.mostBytes);
      const chain = headers();
      chain.append('Nats-Msg-Id', row.hash);
      if (index > 0) chain.append('Nats-Expected-Last-Msg-Id', String(rows[index - 1]?.hash));
      if (this.ackEach || index === rows.length - 1) {
        const ack = this.bus.jetStream.publish(subject, payload, { headers: chain, timeout: ACK_MS });
        counts.push(
          ack.then(
            () => index + 1,
            (error: unknown) => {
              if (index === rows.length - 1) log.warn({ err: error }, 'JetStream did not take all events');
              return 0;
            },
          ),
        );
      } else this.bus.connection.publish(subject, payload, { headers: chain });
    }
    return Math.max(0, ...(await Promise.all(counts)));
  }
}
