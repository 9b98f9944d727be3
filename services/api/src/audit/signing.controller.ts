import { envelopeSchema, type SigningKey } from '@andon/audit';
import { auditKeySchema, auditReasonSchema, auditStatusSchema, type AuditKey, type AuditStatus } from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { Secrets } from '@andon/secrets';
import { Database } from '@andon/store';
import { Body, Controller, Get, HttpCode, Inject, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import { z } from 'zod';
import { ApiError } from '../api-error';
import { Actor, Route } from '../route';
import { Contradiction, findingOf } from './contradiction';
import { sendFile } from './download';
import { openExport } from './export';
import { SignedLog } from './signed-log';
import { Signer } from './signer';
import { SIGNING_KEY } from './signing-key';

@Controller('api/audit')
export class SigningController {
  constructor(
    private readonly database: Database,
    @Inject(SIGNING_KEY) private readonly key: SigningKey,
    private readonly log: SignedLog,
    private readonly recorder: Recorder,
    private readonly secrets: Secrets,
    private readonly signer: Signer,
  ) {}

  @Get('export')
  @Route({ tier: 'viewer', summary: 'The whole log with its checkpoints, as JSON Lines', reply: 'bytes' })
  async export(@Res() response: Response): Promise<void> {
    const { database: sql, log, signer, key } = this;
    await sendFile(response, 'andon-export', 'jsonl', await openExport({ sql, log, signer, key }));
  }

  @Get('key')
  @Route({ tier: 'viewer', summary: 'The public key of checkpoints and attestations', reply: auditKeySchema })
  async publicKey(): Promise<AuditKey> {
    // A replica that was not given the fleet's key has made its own, which nobody should pin.
    const newest = await this.log.newest();
    if (newest && 'problem' in newest) throw new Contradiction(`a stored checkpoint ${newest.problem}`);
    return { keyId: this.key.public.id, publicKey: this.key.public.pem };
  }

  @Get('checkpoint')
  @Route({
    tier: 'viewer',
    summary: 'A checkpoint over the log so far',
    reply: z.object({ checkpoint: envelopeSchema }),
  })
  async checkpoint(): Promise<unknown> {
    const signed = await this.signer.sign();
    if (!signed) throw new ApiError(404, 'not_found', 'The log is empty, so nothing is signed yet.');
    return JSON.parse(signed.line);
  }

  @Get('status')
  @Route({ tier: 'viewer', summary: 'How far the log is signed, or why signing has stopped', reply: auditStatusSchema })
  async status(): Promise<AuditStatus> {
    const contradiction = await this.signer.sign().then(() => undefined, findingOf);
    const newest = await this.log.newest();
    const checkpoint = newest && 'content' in newest ? newest.content : undefined;
    return {
      keyId: this.key.public.id,
      epoch: newest?.epoch ?? 1,
      signedEvents: checkpoint?.to.size ?? 0,
      signedAt: checkpoint?.at ?? null,
      contradiction: contradiction?.message ?? null,
    };
  }

  @Post('restart')
  @Route({
    tier: 'admin',
    summary: 'Sign a log that contradicts its checkpoints anew, in a new epoch',
    reply: auditStatusSchema,
  })
  @HttpCode(200)
  async restart(
    @Actor() actor: string,
    @Body({ schema: auditReasonSchema }) body: { reason: string },
  ): Promise<AuditStatus> {
    const reason = await this.secrets.clear(body.reason);
    const contradiction = (await this.signer.findContradiction())?.finding;
    if (!contradiction) {
      throw new ApiError(409, 'log_intact', 'The log agrees with its checkpoints, so signing needs no restart.');
    }
    await this.recorder.record({ stream: 'audit', type: 'signing.restarted', actor, data: { reason, contradiction } });
    await this.signer.restart({ actor, reason, contradiction });
    return this.status();
  }
}
