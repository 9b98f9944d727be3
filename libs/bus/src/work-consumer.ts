import { inboxOf } from '@andon/protocol';
import { createInbox, nanos, type Msg, type Subscription } from '@nats-io/transport-node';
import type { Bus } from './bus';
import { log } from './log';
import { WORK_STREAM } from './streams';

const PULL_MS = 2000;
/** A server that restarted, or lacks the consumer, may never answer. */
const GIVE_UP_MS = PULL_MS + 500;
const EXPIRED = 408;

/** The context of an `@EventPattern` handler, which decides itself when the message is dealt with. */
export interface Delivery {
  ack(): void;
  /** Has it delivered again, to any replica. */
  nak(delayMs?: number): void;
}

/**
 * Pulls one message for each free slot, so that a busy replica never holds work that an idle one could take. The client's
 * own `fetch()` would set up a subscription, two iterators and a timer for every pull; this keeps one inbox.
 */
export class WorkConsumer {
  private readonly inbox: Subscription;
  private readonly timer = setInterval(() => this.pullAgain(), GIVE_UP_MS).unref();
  /** Messages that the open pull may still bring. */
  private awaited = 0;
  private busy = 0;

  constructor(
    private readonly bus: Bus,
    private readonly consumer: string,
    private readonly slots: number,
    private readonly handle: (message: Msg, delivery: Delivery) => Promise<unknown>,
  ) {
    this.inbox = bus.connection.subscribe(createInbox(inboxOf(consumer)), {
      callback: (error, message) => (error ? log.error({ err: error }, 'Pulling failed') : this.receive(message)),
    });
    this.pull();
  }

  stop(): void {
    clearInterval(this.timer);
    this.inbox.unsubscribe();
  }

  private pull(): void {
    if (this.awaited > 0 || this.busy >= this.slots || this.inbox.isClosed()) return;
    this.awaited = this.slots - this.busy;
    this.timer.refresh();
    const subject = `$JS.API.CONSUMER.MSG.NEXT.${WORK_STREAM}.${this.consumer}`;
    this.bus.connection.publish(subject, JSON.stringify({ batch: this.awaited, expires: nanos(PULL_MS) }), {
      reply: this.inbox.getSubject(),
    });
  }

  private pullAgain(): void {
    this.awaited = 0;
    this.pull();
  }

  private deliveryOf(message: Msg): Delivery {
    // It waits for the end of the turn, so that what the handler sends goes first and answers share a write.
    const answer = (word: string): void =>
      void setImmediate(() => this.bus.connection.isClosed() || message.respond(word));
    return {
      ack: () => answer('+ACK'),
      nak: (delayMs) => answer(delayMs ? `-NAK ${JSON.stringify({ delay: nanos(delayMs) })}` : '-NAK'),
    };
  }

  private receive(message: Msg): void {
    // Only a delivery can be acknowledged. After any status but the end of the wait, the timer tries again.
    if (!message.reply) return message.headers?.code === EXPIRED ? this.pullAgain() : undefined;
    const delivery = this.deliveryOf(message);
    if (this.busy < this.slots) {
      this.busy += 1;
      void this.handle(message, delivery)
        .catch((error: unknown) => log.warn({ err: error }, 'A message could not be dealt with'))
        .finally(() => {
          this.busy -= 1;
          this.pull();
        });
    } else delivery.nak();
    this.awaited = Math.max(0, this.awaited - 1);
    this.pull();
  }
}
