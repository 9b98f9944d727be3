import { envelopeSchema, exportLog, type ExportPlan } from '@andon/audit';
import { Bus } from '@andon/bus';
import { auditKeySchema, auditReasonSchema, auditStatusSchema, type AuditKey, type AuditStatus } from '@andon/protocol';
import { Secrets } from '@andon/secrets';
import { CheckpointRepository } from '@andon/store';
import { Body, Controller, Get, HttpCode, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import { setFlagsFromString } from 'node:v8';
import { z } from 'zod';
import { askSigner } from '../ask-service';
import { Actor, Route } from '../http/route';
import { sendFile } from './download';

@Controller('api/audit')
export class SigningController {
  constructor(
    private readonly bus: Bus,
    private readonly checkpoints: CheckpointRepository,
    private readonly secrets: Secrets,
  ) {}

  /** The events come from the store, as no message on the bus could hold them. */
  @Get('export')
  @Route({ tier: 'viewer', summary: 'The whole log with its checkpoints, as JSON Lines', reply: 'bytes' })
  async export(@Res() response: Response): Promise<void> {
    // By default V8 lets garbage grow to several times what is live, and an export makes little else.
    setFlagsFromString('--heap-growing-percent=30');
    const plan = await askSigner<ExportPlan>(this.bus, 'export');
    const lines = exportLog(this.checkpoints, plan, (epoch, from) => askSigner(this.bus, 'suspect', { epoch, from }));
    await sendFile(response, 'andon-export', 'jsonl', lines);
  }

  @Get('key')
  @Route({ tier: 'viewer', summary: 'The public key of checkpoints and attestations', reply: auditKeySchema })
  publicKey(): Promise<AuditKey> {
    return askSigner(this.bus, 'key');
  }

  @Get('checkpoint')
  @Route({
    tier: 'viewer',
    summary: 'A checkpoint over the log so far',
    reply: z.object({ checkpoint: envelopeSchema }),
  })
  checkpoint(): Promise<unknown> {
    return askSigner(this.bus, 'checkpoint');
  }

  @Get('status')
  @Route({ tier: 'viewer', summary: 'How far the log is signed, or why signing has stopped', reply: auditStatusSchema })
  status(): Promise<AuditStatus> {
    return askSigner(this.bus, 'status');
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
    return askSigner(this.bus, 'restart', { actor, reason: await this.secrets.clear(body.reason) });
  }
}
