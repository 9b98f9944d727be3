import type { Consumer, JsMsg } from '@nats-io/jetstream';
import type { Msg, Subscription } from '@nats-io/transport-node';
import { Server, type CustomTransportStrategy, type MessageHandler } from '@nestjs/microservices';
import { setTimeout as sleep } from 'node:timers/promises';
import { lastValueFrom } from 'rxjs';
import type { Bus, Reply } from './bus';
import { workConsumer } from './streams';

const PULL_MS = 5000;
const RECONNECT_MS = 500;

/** The context of an `@EventPattern` handler, which decides itself when the message is dealt with. */
export type Delivery = Pick<JsMsg, 'ack' | 'nak' | 'info'>;

/** The context of a `@MessagePattern` handler. */
export type Question = Pick<Msg, 'subject'>;

/**
 * `@EventPattern` handlers pull from a durable JetStream consumer, one message per free slot, so that a busy replica
 * never holds work that an idle one could take. `@MessagePattern` handlers answer requests, one replica each.
 */
export class JetStreamTransport extends Server implements CustomTransportStrategy {
  private closed = false;
  private readonly subscriptions: Subscription[] = [];

  constructor(
    private readonly bus: Bus,
    private readonly slots: number,
  ) {
    super();
  }

  listen(done: (error?: unknown) => void): void {
    const listening = [...this.messageHandlers].map(async ([subject, handler]) => {
      if (handler.isEventHandler) return void this.pull(subject, await workConsumer(this.bus, subject), handler);
      const callback = (error: Error | null, message: Msg): void => {
        if (error) this.logger.error(error);
        else void this.answer(message, handler);
      };
      this.subscriptions.push(this.bus.connection.subscribe(subject, { queue: 'andon', callback }));
      await this.bus.connection.flush();
    });
    Promise.all(listening).then(() => done(), done);
  }

  close(): void {
    this.closed = true;
    for (const subscription of this.subscriptions) subscription.unsubscribe();
  }

  on(): never {
    throw new Error('The transport emits no events.');
  }

  unwrap<T>(): T {
    return this.bus.connection as T;
  }

  private async pull(subject: string, first: Consumer, handler: MessageHandler): Promise<void> {
    const busy = new Set<Promise<unknown>>();
    let consumer: Consumer | undefined = first;
    while (!this.closed) {
      try {
        consumer ??= await workConsumer(this.bus, subject);
        const message: JsMsg | null = await consumer.next({ expires: PULL_MS });
        if (this.closed) return message?.nak();
        if (message) {
          const handling: Promise<unknown> = this.call(handler, message)
            .catch(() => message.term())
            .catch((error: unknown) => void this.logger.warn(error))
            .finally(() => busy.delete(handling));
          busy.add(handling);
        }
        if (busy.size >= this.slots) await Promise.race(busy);
      } catch (error) {
        // The server went away, or came back without the consumer.
        this.logger.debug?.(error);
        consumer = undefined;
        await sleep(RECONNECT_MS, undefined, { ref: false });
      }
    }
  }

  private async answer(message: Msg, handler: MessageHandler): Promise<void> {
    const reply: Reply = await this.call(handler, message).then(
      (value) => ({ value }),
      (error: { message?: string }) => ({ error: error.message ?? 'unknown fault' }),
    );
    try {
      message.respond(JSON.stringify(reply));
    } catch (error) {
      this.logger.warn(error);
    }
  }

  private async call(handler: MessageHandler, message: Msg | JsMsg): Promise<unknown> {
    const result: unknown = await handler(message.json(), message);
    return lastValueFrom(this.transformToObservable(result), { defaultValue: undefined });
  }
}
