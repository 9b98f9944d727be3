import { Bus, bytesOf } from '@andon/bus';
import { inboxOf } from '@andon/protocol';
import type { IntakeCall, IntakeCalls } from '@andon/run-requests';
import { createInbox } from '@nats-io/transport-node';
import { Injectable } from '@nestjs/common';
import { askService } from '../ask-service';

/** A clone may take long. A replica that dies is noticed much sooner. */
const LONGEST_CALL_MS = 6 * 3_600_000;

@Injectable()
export class IntakeClient {
  constructor(private readonly bus: Bus) {}

  call<Method extends keyof IntakeCalls>(
    method: Method,
    ...parameters: Parameters<IntakeCalls[Method]>
  ): Promise<Awaited<ReturnType<IntakeCalls[Method]>>> {
    const content = bytesOf(parameters);
    const call: IntakeCall = { method, subject: createInbox(inboxOf('api')), bytes: content.length };
    const partAt = (offset: number): Buffer => content.subarray(offset, offset + this.bus.mostBytes);
    const parts = this.bus.connection.subscribe(call.subject, {
      callback: (error, message) => void (error ?? message.respond(partAt(Number(message.string())))),
    });
    return askService<never>(this.bus, 'intake', 'call', call, LONGEST_CALL_MS).finally(() => parts.unsubscribe());
  }
}
