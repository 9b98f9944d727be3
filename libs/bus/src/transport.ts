import { subjects, workSchema, type Poison } from '@andon/protocol';
import type { StepService } from '@andon/run';
import type { Msg, Subscription } from '@nats-io/transport-node';
import { Server, type CustomTransportStrategy, type MessageHandler } from '@nestjs/microservices';
import { hash } from 'node:crypto';
import { isObservable, lastValueFrom } from 'rxjs';
import { bytesOf, PROBE_HEADER, type Bus, type Fault, type Reply } from './bus';
import { WorkConsumer, type Delivery } from './work-consumer';

export type { Delivery };

/** The context of a `@MessagePattern` handler. */
export type Question = Pick<Msg, 'subject' | 'data'>;

/** The extras of a `@MessagePattern` that every replica hears. The first answer counts, and a fault gives none. */
export const EVERY_REPLICA = { everyReplica: true };

export const poisonOf = (data: Uint8Array): Poison => ({
  bytes: data.length,
  sha256: hash('sha256', data),
});

/** What is not JSON is refused by the same schemas as any other wrong message. */
function payloadOf(message: Msg): unknown {
  try {
    return message.json();
  } catch {
    return null;
  }
}

/**
 * `@EventPattern` handlers take pointers from their service's durable JetStream consumer. `@MessagePattern` handlers
 * answer requests, one replica each.
 */
export class JetStreamTransport extends Server implements CustomTransportStrategy {
  private readonly consumers: WorkConsumer[] = [];
  private readonly subscriptions: Subscription[] = [];
  private readonly answering = new Set<Promise<void>>();

  constructor(
    private readonly bus: Bus,
    private readonly slots: number,
  ) {
    super();
  }

  listen(done: (error?: unknown) => void): void {
    for (const [subject, handler] of this.messageHandlers) {
      if (handler.isEventHandler) this.pull(subject.split('.').at(-1) as StepService, handler);
      else this.subscribe(subject, handler);
    }
    this.bus.connection.flush().then(() => done(), done);
  }

  /** Takes nothing new, and answers what it has been asked. */
  async close(): Promise<void> {
    for (const consumer of this.consumers) consumer.stop();
    // Draining needs the server, which may be gone.
    const drained = Promise.allSettled(this.subscriptions.map((subscription) => subscription.drain()));
    await Promise.race([drained, new Promise((resolve) => setTimeout(resolve, 500).unref())]);
    await Promise.all(this.answering);
  }

  on(): never {
    throw new Error('The transport emits no events.');
  }

  unwrap<T>(): T {
    return this.bus.connection as T;
  }

  private pull(service: StepService, handler: MessageHandler): void {
    const take = async (message: Msg, delivery: Delivery): Promise<unknown> => {
      const work = workSchema.safeParse(payloadOf(message));
      if (work.success) return this.call(handler, work.data, delivery);
      // It comes again until the engine has recorded it.
      await this.bus.ask(subjects.poison(service), poisonOf(message.data));
      return delivery.ack();
    };
    this.consumers.push(new WorkConsumer(this.bus, service, this.slots, take));
  }

  private subscribe(subject: string, handler: MessageHandler): void {
    const callback = (error: Error | null, message: Msg): void => {
      if (error) return void this.logger.error(error);
      const answer: Promise<void> = this.answer(message, handler).finally(() => this.answering.delete(answer));
      this.answering.add(answer);
    };
    const queue = handler.extras?.everyReplica ? undefined : 'andon';
    this.subscriptions.push(this.bus.connection.subscribe(subject, { queue, callback }));
  }

  private async answer(message: Msg, handler: MessageHandler): Promise<void> {
    const probes = this.answerProbes(message);
    const reply: Reply = await this.call(handler, payloadOf(message), message).then(
      (value) => ({ value }),
      ({ message = 'unknown fault', refusal }: Partial<Fault>) => ({ error: message, refusal }),
    );
    try {
      probes?.unsubscribe();
      if ('value' in reply || !handler.extras?.everyReplica) message.respond(bytesOf(reply));
    } catch (error) {
      this.logger.warn(error);
    }
  }

  private answerProbes({ subject, headers }: Msg): Subscription | undefined {
    const id = headers?.get(PROBE_HEADER);
    if (!id || !/^[\w-]{36}$/.test(id)) return undefined;
    return this.bus.connection.subscribe(`${subject}.${id}`, {
      callback: (error, probe) => void (error ?? probe.respond(bytesOf({ value: null }))),
    });
  }

  private async call(handler: MessageHandler, payload: unknown, context: Question | Delivery): Promise<unknown> {
    const result: unknown = await handler(payload, context);
    return isObservable(result) ? lastValueFrom(result, { defaultValue: undefined }) : result;
  }
}
