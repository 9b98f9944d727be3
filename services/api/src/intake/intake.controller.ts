import { FORGES } from '@andon/forge';
import {
  projectViewSchema,
  runViewSchema,
  statsQuerySchema,
  statsViewSchema,
  ticketRequestSchema,
  type ProjectView,
  type RunView,
  type StatsView,
} from '@andon/protocol';
import { Idempotency, Inboxes, Runs } from '@andon/run-requests';
import { StatsRepository } from '@andon/store';
import { describeSchedules, polledAt, repositoriesOf } from '@andon/ticket-sources';
import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { RequestKey } from '../http/request-key';
import { Actor, Route } from '../http/route';
import { RunViews } from '../runs/run-views';
import { IntakeClient } from './intake-client';

// The protocol does not know the adapters, and the OpenAPI document names them.
const forge = z.enum(FORGES.map(({ name }) => name)).nullable();
const projectSchema = projectViewSchema.extend({
  repositories: z.array(projectViewSchema.shape.repositories.element.extend({ forge })),
});

@Controller('api')
export class IntakeController {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly inboxes: Inboxes,
    private readonly intake: IntakeClient,
    private readonly runs: Runs,
    private readonly statistics: StatsRepository,
    private readonly views: RunViews,
  ) {}

  @Post('tickets')
  @Route({
    tier: 'operator',
    summary: "Start a run in a project's repository, or from an issue",
    repeatable: true,
    reply: runViewSchema,
  })
  async start(
    @Body({ schema: ticketRequestSchema }) request: z.infer<typeof ticketRequestSchema>,
    @Actor() actor: string,
    @RequestKey() key?: string,
  ): Promise<RunView> {
    const run = await this.idempotency.once(key, request, async (repeatable) =>
      this.runs.find(await this.intake.call('startFromTicket', request, { actor, repeatable })),
    );
    return this.views.of(run);
  }

  @Get('stats')
  @Route({ tier: 'viewer', summary: 'Pull requests opened and accepted, and what they cost', reply: statsViewSchema })
  stats(@Query({ schema: statsQuerySchema }) query: z.infer<typeof statsQuerySchema>): Promise<StatsView> {
    return this.statistics.read(query);
  }

  @Get('projects')
  @Route({
    tier: 'viewer',
    summary: 'The projects of config.yaml, and how their intake is doing',
    reply: z.array(projectSchema),
  })
  async list(): Promise<ProjectView[]> {
    const inbox = await this.inboxes.open();
    const failed = await inbox.tasks.problems();
    const views = Object.entries(inbox.config.projects).map(async ([name, { delivery, label, mention }]) => {
      const repositories = repositoriesOf(inbox.config, name).map(async ({ entry: { url }, repository }) => ({
        url,
        forge: repository?.forge ?? null,
        name: repository?.name ?? null,
        polledAt: (repository && (await polledAt(inbox, repository))) ?? null,
      }));
      const { schedules, problems } = await describeSchedules(inbox, name);
      problems.unshift(...failed.filter(({ project }) => project === name).map(({ problem }) => problem));
      return { name, delivery, label, mention, repositories: await Promise.all(repositories), schedules, problems };
    });
    return Promise.all(views);
  }
}
