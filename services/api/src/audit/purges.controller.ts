import {
  auditReasonSchema,
  purgeViewSchema,
  runArtifactSchema,
  type PurgeView,
  type RunArtifact,
} from '@andon/protocol';
import { hashSchema } from '@andon/run';
import { badRequest, Recorder, Runs } from '@andon/run-requests';
import { Secrets } from '@andon/secrets';
import { ArtifactStore, MissingArtifactError, PurgeRepository } from '@andon/store';
import { Body, Controller, Get, HttpCode, Param, Post, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { ApiError } from '../http/api-error';
import { Actor, Route } from '../http/route';
import { artifactsOf } from './run-artifacts';

@Controller('api')
export class PurgesController implements OnModuleInit {
  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly purges: PurgeRepository,
    private readonly recorder: Recorder,
    private readonly runs: Runs,
    private readonly secrets: Secrets,
  ) {}

  /** The event comes first, so that nothing is deleted unrecorded. This finishes a purge that a crash cut off there. */
  onModuleInit(): Promise<void> {
    return this.purges.finishRecorded();
  }

  @Get('runs/:id/artifacts')
  @Route({ tier: 'viewer', summary: "The artifacts that a run's events name", reply: z.array(runArtifactSchema) })
  async list(@Param('id') id: string): Promise<RunArtifact[]> {
    return artifactsOf(this.purges, await this.runs.eventsOf(id));
  }

  @Post('artifacts/:hash/purge')
  @Route({ tier: 'admin', summary: "Delete an artifact's content for good", reply: purgeViewSchema })
  @HttpCode(200)
  async purge(
    @Actor() actor: string,
    @Param('hash') hash: string,
    @Body({ schema: auditReasonSchema }) body: { reason: string },
  ): Promise<PurgeView> {
    if (!hashSchema.safeParse(hash).success) {
      throw badRequest('Give the whole hash, as `andon audit artifacts RUN` prints it.');
    }
    const reason = await this.secrets.clear(body.reason);
    const alreadyPurged = (await this.purgedAt(hash)) !== null;
    if (!alreadyPurged) {
      await this.refuseDefinition(hash);
      await this.recorder.record({
        type: 'artifact.purged',
        actor,
        data: { artifact: hash, reason },
      });
    }
    const sharedChunks = await this.artifacts.purge(hash);
    return { hash, purgedAt: String((await this.purgedAt(hash))?.toISOString()), alreadyPurged, sharedChunks };
  }

  private async purgedAt(hash: string): Promise<Date | null> {
    const [row] = await this.purges.artifacts([hash]);
    if (!row) throw new MissingArtifactError(`There is no artifact ${hash}. \`andon audit artifacts RUN\` lists some.`);
    return row.purgedAt;
  }

  /** Purged content cannot be stored again, and every new run stores these. */
  private async refuseDefinition(hash: string): Promise<void> {
    if (!(await this.purges.isDefinition(hash))) return;
    const message = "This is a brief, a skill or a library's content. It cannot be purged, as no run could then start.";
    throw new ApiError(409, 'in_use', message);
  }
}
