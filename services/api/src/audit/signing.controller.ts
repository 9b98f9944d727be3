import { envelopeSchema, exportLog, type ExportPlan } from '@andon/audit';
import { auditKeySchema, auditReasonSchema, auditStatusSchema, type AuditKey, type AuditStatus } from '@andon/protocol';
import { Secrets } from '@andon/secrets';
import { CheckpointRepository } from '@andon/store';
import { Body, Controller, Get, HttpCode, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import { setFlagsFromString } from 'node:v8';
import { z } from 'zod';
import { Actor, Route } from '../http/route';
import { sendFile } from './download';
import { SignerClient } from './signer-client';

@Controller('api/audit')
export class SigningController {
  constructor(
    private readonly checkpoints: CheckpointRepository,
    private readonly secrets: Secrets,
    private readonly signer: SignerClient,
  ) {}

  /** The events come from the store, as no message on the bus could hold them. */
  @Get('export')
  @Route({ tier: 'viewer', summary: 'The whole log with its checkpoints, as JSON Lines', reply: 'bytes' })
  async export(@Res() response: Response): Promise<void> {
    // By default V8 lets garbage grow to several times what is live, and an export makes little else.
    setFlagsFromString('--heap-growing-percent=30');
    const plan = await this.signer.ask<ExportPlan>('export');
    const lines = exportLog(this.checkpoints, plan, (epoch, from) => this.signer.ask('suspect', { epoch, from }));
    await sendFile(response, 'andon-export', 'jsonl', lines);
  }

  @Get('key')
  @Route({ tier: 'viewer', summary: 'The public key of checkpoints and attestations', reply: auditKeySchema })
  publicKey(): Promise<AuditKey> {
    return this.signer.ask('key');
  }

  @Get('checkpoint')
  @Route({
    tier: 'viewer',
    summary: 'A checkpoint over the log so far',
    reply: z.object({ checkpoint: envelopeSchema }),
  })
  checkpoint(): Promise<unknown> {
    return this.signer.ask('checkpoint');
  }

  @Get('status')
  @Route({ tier: 'viewer', summary: 'How far the log is signed, or why signing has stopped', reply: auditStatusSchema })
  status(): Promise<AuditStatus> {
    return this.signer.ask('status');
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
    return this.signer.ask('restart', { actor, reason: await this.secrets.clear(body.reason) });
  }
}
