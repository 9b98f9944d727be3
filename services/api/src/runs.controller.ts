import {
  answerRequestSchema,
  retryRequestSchema,
  runSummarySchema,
  runViewSchema,
  startRequestSchema,
  type RunSummary,
  type RunView,
} from '@andon/protocol';
import type { Run } from '@andon/run';
import { Idempotency, parseRequest, Runs } from '@andon/run-requests';
import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Requests } from './intake/requests';
import { Retries } from './intake/retries';
import { listQuerySchema, runQuerySchema } from './queries';
import { RequestKey } from './request-key';
import { Actor, Route } from './route';
import { RunViews } from './run-views';
import { Wakeups } from './wakeups';

@Controller('api/runs')
export class RunsController {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly requests: Requests,
    private readonly retries: Retries,
    private readonly runs: Runs,
    private readonly views: RunViews,
    private readonly wakeups: Wakeups,
  ) {}

  @Get()
  @Route({
    tier: 'viewer',
    summary: 'List runs, newest first',
    query: listQuerySchema,
    reply: z.array(runSummarySchema),
  })
  list(@Query() query: unknown): Promise<RunSummary[]> {
    return this.views.list(parseRequest(listQuerySchema, query));
  }

  @Get(':id')
  @Route({ tier: 'viewer', summary: 'One run', query: runQuerySchema, reply: runViewSchema })
  async show(@Param('id') id: string, @Query() query: unknown): Promise<RunView> {
    const { after, waitMs } = parseRequest(runQuerySchema, query);
    const read = (): Promise<Run> => this.runs.find(id);
    return this.views.of(await this.wakeups.until(id, waitMs, read, (run) => run.seq > after));
  }

  @Post()
  @Route({
    tier: 'operator',
    summary: 'Start a run from an uploaded base',
    body: startRequestSchema,
    repeatable: true,
    reply: runViewSchema,
  })
  async start(@Body() body: unknown, @Actor() actor: string, @RequestKey() key?: string): Promise<RunView> {
    const request = parseRequest(startRequestSchema, body);
    // The same base may be packed anew, from a clone that has since been deepened or has gained tags and branches.
    const { location, baseCommit, parents } = request.source;
    const content = { ...request, source: { location, baseCommit, parents }, branchPrefix: undefined };
    return this.views.of(
      await this.idempotency.once(key, content, (repeatable) => this.requests.fromUpload(request, actor, repeatable)),
    );
  }

  @Post(':id/answer')
  @HttpCode(200)
  @Route({
    tier: 'operator',
    summary: "Answer a stopped run's question",
    body: answerRequestSchema,
    repeatable: true,
    reply: runViewSchema,
  })
  async answer(
    @Param('id') id: string,
    @Body() body: unknown,
    @Actor() actor: string,
    @RequestKey() key?: string,
  ): Promise<RunView> {
    const answer = parseRequest(answerRequestSchema, body);
    const run = await this.runs.find(id);
    return this.views.of(
      await this.idempotency.once(key, { id, answer }, (repeatable) =>
        this.runs.answer(run, answer, actor, repeatable),
      ),
    );
  }

  @Post(':id/retry')
  @HttpCode(200)
  @Route({
    tier: 'operator',
    summary: 'Reread the settings and continue',
    body: retryRequestSchema,
    repeatable: true,
    reply: runViewSchema,
  })
  async retry(
    @Param('id') id: string,
    @Body() body: unknown,
    @Actor() actor: string,
    @RequestKey() key?: string,
  ): Promise<RunView> {
    const retry = parseRequest(retryRequestSchema, body ?? {});
    const run = await this.runs.find(id);
    return this.views.of(
      await this.idempotency.once(key, { id, retry }, (repeatable) =>
        this.retries.retry(run, retry, actor, repeatable),
      ),
    );
  }

  @Post(':id/cancel')
  @HttpCode(200)
  @Route({ tier: 'operator', summary: 'Cancel a run', reply: runViewSchema })
  async cancel(@Param('id') id: string, @Actor() actor: string): Promise<RunView> {
    return this.views.of(await this.runs.send((await this.runs.find(id)).id, { type: 'cancel' }, actor));
  }
}
