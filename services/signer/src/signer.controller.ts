import { placeSchema, restartSchema, type Envelope, type ExportPlan } from '@andon/audit';
import { EVERY_REPLICA } from '@andon/bus';
import { subjects, type AuditKey, type AuditStatus } from '@andon/protocol';
import { Recorder, RequestRefusal } from '@andon/run-requests';
import { Controller } from '@nestjs/common';
import { MessagePattern, Payload } from '@nestjs/microservices';
import { z } from 'zod';
import { Attestations } from './attestations';
import { asContradiction, Contradiction } from './contradiction';
import { Signer } from './signer';

const readiedSchema = z.object({ stream: z.string(), seq: z.int(), position: z.int() });
const suspicionSchema = z.object({ epoch: z.int(), from: placeSchema });

const On = (name: string, extras = {}): MethodDecorator =>
  MessagePattern<string>(subjects.request('signer', name), extras);

/** What the API may ask. It never says what to sign: all of that follows from the log. */
@Controller()
export class SignerController {
  constructor(
    private readonly attestations: Attestations,
    private readonly recorder: Recorder,
    private readonly signer: Signer,
  ) {}

  @On('key')
  async publicKey(): Promise<AuditKey> {
    // A replica that was not given the fleet's key has made its own, which nobody should pin.
    const newest = await this.signer.log.newest();
    if (newest && 'problem' in newest) throw new Contradiction(`a stored checkpoint ${newest.problem}`);
    return { keyId: this.signer.key.public.id, publicKey: this.signer.key.public.pem };
  }

  @On('checkpoint')
  async checkpoint(): Promise<unknown> {
    const signed = await this.signer.sign();
    if (!signed) throw new RequestRefusal('not_found', 'not_found', 'The log is empty, so nothing is signed yet.');
    return JSON.parse(signed.line);
  }

  @On('status')
  async status(): Promise<AuditStatus> {
    const contradiction = await this.signer.sign().then(() => undefined, asContradiction);
    const newest = await this.signer.log.newest();
    const checkpoint = newest && 'content' in newest ? newest.content : undefined;
    return {
      keyId: this.signer.key.public.id,
      epoch: newest?.epoch ?? 1,
      signedEvents: checkpoint?.to.size ?? 0,
      signedAt: checkpoint?.at ?? null,
      contradiction: contradiction?.message ?? null,
    };
  }

  @On('export')
  planExport(): Promise<ExportPlan> {
    return this.signer.planExport();
  }

  @On('suspect', EVERY_REPLICA)
  async suspect(@Payload() message: unknown): Promise<void> {
    const { epoch, from } = suspicionSchema.parse(message);
    await this.signer.suspect(epoch, from);
  }

  @On('attest')
  attest(@Payload() message: unknown): Promise<Envelope> {
    return this.attestations.attest(readiedSchema.parse(message));
  }

  @On('restart')
  async restart(@Payload() message: unknown): Promise<AuditStatus> {
    const { actor, reason } = restartSchema.omit({ contradiction: true }).parse(message);
    const contradiction = (await this.signer.findContradiction())?.finding;
    if (!contradiction) {
      const why = 'The log agrees with its checkpoints, so signing needs no restart.';
      throw new RequestRefusal('conflict', 'log_intact', why);
    }
    await this.recorder.record({ type: 'signing.restarted', actor, data: { reason, contradiction } });
    await this.signer.restart({ actor, reason, contradiction });
    return this.status();
  }
}
