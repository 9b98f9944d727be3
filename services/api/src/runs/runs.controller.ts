import {
  answerRequestSchema,
  retryRequestSchema,
  runSummarySchema,
  runViewSchema,
  startRequestSchema,
  type RunSummary,
  type RunView,
} from '@andon/protocol';
import { statusSchema, type Run } from '@andon/run';
import { Idempotency, Runs } from '@andon/run-requests';
import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { EventWaiter, waitMsSchema } from '../events/event-waiter';
import { RequestKey } from '../http/request-key';
import { Actor, Route } from '../http/route';
import { orEmpty } from '../http/zod-validation.pipe';
import { IntakeClient } from '../intake/intake-client';
import { RunViews } from './run-views';

const listQuerySchema = z.object({
  status: statusSchema.optional(),
  prefix: z
    .string()
    .regex(/^[\w-]*$/, 'is not the start of a run id')
    .default(''),
  limit: z.coerce.number().int().nonnegative().min(1).max(1000).default(50),
});
const runQuerySchema = z.object({ after: z.coerce.number().int().nonnegative().default(0), waitMs: waitMsSchema });

@Controller('api/runs')
export class RunsController {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly intake: IntakeClient,
    private readonly runs: Runs,
    private readonly views: RunViews,
    private readonly waiter: EventWaiter,
  ) {}

  @Get()
  @Route({ tier: 'viewer', summary: 'List runs, newest first', reply: z.array(runSummarySchema) })
  list(@Query({ schema: listQuerySchema }) query: z.infer<typeof listQuerySchema>): Promise<RunSummary[]> {
    return this.views.list(query);
  }

  @Get(':id')
  @Route({ tier: 'viewer', summary: 'One run', reply: runViewSchema })
  async show(
    @Param('id') id: string,
    @Query({ schema: runQuerySchema }) { after, waitMs }: z.infer<typeof runQuerySchema>,
  ): Promise<RunView> {
    const read = (): Promise<Run> => this.runs.find(id);
    return this.views.of(await this.waiter.until(id, waitMs, read, (run) => run.seq > after));
  }

  @Post()
  @Route({ tier: 'operator', summary: 'Start a run from an uploaded base', repeatable: true, reply: runViewSchema })
  async start(
    @Body({ schema: startRequestSchema }) request: z.infer<typeof startRequestSchema>,
    @Actor() actor: string,
    @RequestKey() key?: string,
  ): Promise<RunView> {
    // The same base may be packed anew, from a clone that has since been deepened or has gained tags and branches.
    const { location, baseCommit, parents } = request.source;
    const content = { ...request, source: { location, baseCommit, parents }, branchPrefix: undefined };
    const run = await this.idempotency.once(key, content, async (repeatable) =>
      this.runs.find(await this.intake.call('startFromUpload', request, { actor, repeatable })),
    );
    return this.views.of(run);
  }

  @Post(':id/answer')
  @HttpCode(200)
  @Route({ tier: 'operator', summary: "Answer a stopped run's question", repeatable: true, reply: runViewSchema })
  async answer(
    @Param('id') id: string,
    @Body({ schema: answerRequestSchema }) answer: z.infer<typeof answerRequestSchema>,
    @Actor() actor: string,
    @RequestKey() key?: string,
  ): Promise<RunView> {
    const run = await this.runs.find(id);
    return this.views.of(
      await this.idempotency.once(key, { id, answer }, (repeatable) =>
        this.runs.answer(run, answer, { actor, repeatable }),
      ),
    );
  }

  @Post(':id/retry')
  @HttpCode(200)
  @Route({ tier: 'operator', summary: 'Reread the settings and continue', repeatable: true, reply: runViewSchema })
  async retry(
    @Param('id') id: string,
    @Body({ schema: orEmpty(retryRequestSchema) }) retry: z.infer<typeof retryRequestSchema>,
    @Actor() actor: string,
    @RequestKey() key?: string,
  ): Promise<RunView> {
    await this.runs.find(id);
    const run = await this.idempotency.once(key, { id, retry }, async (repeatable) =>
      this.runs.find(await this.intake.call('retry', id, retry, { actor, repeatable })),
    );
    return this.views.of(run);
  }

  @Post(':id/cancel')
  @HttpCode(200)
  @Route({ tier: 'operator', summary: 'Cancel a run', reply: runViewSchema })
  async cancel(@Param('id') id: string, @Actor() actor: string): Promise<RunView> {
    return this.views.of(await this.runs.send((await this.runs.find(id)).id, { type: 'cancel' }, actor));
  }
}
