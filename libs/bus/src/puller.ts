import { inboxOf } from '@andon/protocol';
import { createInbox, nanos, type Msg, type Subscription } from '@nats-io/transport-node';
import type { Bus } from './bus';
import { log } from './log';
import { WORK_STREAM } from './streams';

const PULL_MS = 2000;
/** A server that restarted, or lacks the consumer, may never answer. */
const GIVE_UP_MS = PULL_MS + 500;
const PULL = JSON.stringify({ batch: 1, expires: nanos(PULL_MS) });
const EXPIRED = 408;

/** The context of an `@EventPattern` handler, which decides itself when the message is dealt with. */
export interface Delivery {
  ack(): void;
  /** Has it delivered again, to any replica. */
  nak(delayMs?: number): void;
}

const deliveryOf = (message: Msg): Delivery => ({
  ack: () => void message.respond('+ACK'),
  nak: (delayMs) => void message.respond(delayMs ? `-NAK ${JSON.stringify({ delay: nanos(delayMs) })}` : '-NAK'),
});

/**
 * Pulls one message for each free slot, so that a busy replica never holds work that an idle one could take. The client's
 * own `next()` would set up a subscription, two iterators and a timer for every message; this keeps one inbox.
 */
export class Puller {
  private readonly inbox: Subscription;
  private readonly timer = setInterval(() => this.pullAgain(), GIVE_UP_MS).unref();
  private pulling = false;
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
    if (this.pulling || this.busy >= this.slots || this.inbox.isClosed()) return;
    this.pulling = true;
    this.timer.refresh();
    const subject = `$JS.API.CONSUMER.MSG.NEXT.${WORK_STREAM}.${this.consumer}`;
    this.bus.connection.publish(subject, PULL, { reply: this.inbox.getSubject() });
  }

  private pullAgain(): void {
    this.pulling = false;
    this.pull();
  }

  private receive(message: Msg): void {
    // Only a delivery can be acknowledged. After any status but the end of the wait, the timer tries again.
    if (!message.reply) return message.headers?.code === EXPIRED ? this.pullAgain() : undefined;
    const delivery = deliveryOf(message);
    if (this.busy < this.slots) {
      this.busy += 1;
      void this.handle(message, delivery)
        .catch((error: unknown) => log.warn({ err: error }, 'A message could not be dealt with'))
        .finally(() => {
          this.busy -= 1;
          this.pull();
        });
    } else delivery.nak();
    // What the handler sends first is more urgent than the next pull.
    setImmediate(() => this.pullAgain());
  }
}
