import { Bus, bytesOf } from '@andon/bus';
import { inboxOf } from '@andon/protocol';
import type { IntakeCall, IntakeCalls } from '@andon/run-requests';
import { createInbox, TimeoutError } from '@nats-io/transport-node';
import { Injectable } from '@nestjs/common';
import { askService, errorOf } from '../ask-service';

/** A clone may take long, but not the heartbeat of the replica that makes it. */
const LONGEST_CALL_MS = 6 * 3_600_000;
const SILENCE_MS = 20_000;

type Answer<Method extends keyof IntakeCalls> = Awaited<ReturnType<IntakeCalls[Method]>>;

@Injectable()
export class IntakeClient {
  constructor(private readonly bus: Bus) {}

  call<Method extends keyof IntakeCalls>(
    method: Method,
    ...parameters: Parameters<IntakeCalls[Method]>
  ): Promise<Answer<Method>> {
    const content = bytesOf(parameters);
    const call: IntakeCall = { method, subject: createInbox(inboxOf('api')), bytes: content.length };
    return new Promise((resolve, reject) => {
      const silence = setTimeout(() => reject(errorOf('intake', new TimeoutError())), SILENCE_MS);
      const subscription = this.bus.connection.subscribe(call.subject, {
        callback: (error, message) => {
          silence.refresh();
          if (error || !message.reply) return;
          const offset = Number(message.string());
          message.respond(content.subarray(offset, offset + this.bus.mostBytes));
        },
      });
      askService<Answer<Method>>(this.bus, 'intake', 'call', call, LONGEST_CALL_MS)
        .finally(() => (clearTimeout(silence), subscription.unsubscribe()))
        .then(resolve, reject);
    });
  }
}
