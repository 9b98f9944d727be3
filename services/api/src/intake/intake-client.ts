import { Bus, bytesOf, PeriodicTask } from '@andon/bus';
import { inboxOf, type CredentialGrant } from '@andon/protocol';
import type { IntakeCall, IntakeCalls } from '@andon/run-requests';
import { Secrets } from '@andon/secrets';
import { createInbox } from '@nats-io/transport-node';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { askService } from '../ask-service';

/** A clone may take long. A replica that dies is noticed much sooner. */
const LONGEST_CALL_MS = 6 * 3_600_000;
const FINGERPRINTS_MS = 5000;

@Injectable()
export class IntakeClient implements OnModuleInit, OnModuleDestroy {
  private readonly learning = new PeriodicTask('Asking intake for fingerprints', FINGERPRINTS_MS, () =>
    this.learnFingerprints(),
  );

  constructor(
    private readonly bus: Bus,
    private readonly secrets: Secrets,
  ) {}

  onModuleInit(): void {
    this.learning.start();
  }

  onModuleDestroy(): void {
    void this.learning.stop();
  }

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

  /** The API stores answers and Slack's messages, and clears them of forge tokens that it does not hold. */
  private async learnFingerprints(): Promise<void> {
    const asked = askService<CredentialGrant['marks']>(this.bus, 'intake', 'fingerprints');
    this.secrets.learn([], await asked.catch(() => []));
  }
}
