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
import { keyOfRepository } from '@andon/run';
import { Idempotency } from '@andon/run-requests';
import { BookmarkRepository, Database } from '@andon/store';
import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { Cron } from 'croner';
import { z } from 'zod';
import { RequestKey } from '../request-key';
import { Actor, Route } from '../route';
import { RunViews } from '../runs/run-views';
import { listedIn, Projects } from './projects';
import { Requests } from './requests';
import { Schedules } from './schedules';
import { readStats } from './stats';
import { Tasks } from './tasks';

@Controller('api')
export class IntakeController {
  constructor(
    private readonly database: Database,
    private readonly idempotency: Idempotency,
    private readonly bookmarks: BookmarkRepository,
    private readonly projects: Projects,
    private readonly requests: Requests,
    private readonly schedules: Schedules,
    private readonly tasks: Tasks,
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
    return this.views.of(
      await this.idempotency.once(key, request, (repeatable) => this.requests.fromTicket(request, actor, repeatable)),
    );
  }

  @Get('stats')
  @Route({ tier: 'viewer', summary: 'Pull requests opened and accepted, and what they cost', reply: statsViewSchema })
  stats(@Query({ schema: statsQuerySchema }) query: z.infer<typeof statsQuerySchema>): Promise<StatsView> {
    return readStats(this.database, query);
  }

  @Get('projects')
  @Route({
    tier: 'viewer',
    summary: 'The projects of config.yaml, and how their intake is doing',
    reply: z.array(projectViewSchema),
  })
  async list(): Promise<ProjectView[]> {
    const [config, problems] = await Promise.all([this.projects.config(), this.tasks.problems()]);
    const views = Object.entries(config.projects).map(async ([name, { delivery, label, mention, schedules }]) => {
      const repositories = listedIn(config)
        .filter(({ projectName }) => projectName === name)
        .map(async ({ entry: { url }, repository }) => ({
          url,
          forge: repository?.forge ?? null,
          name: repository?.name ?? null,
          polledAt: (repository && (await this.bookmarks.get(`polled ${keyOfRepository(repository)}`))) ?? null,
        }));
      return {
        ...{ name, delivery, label, mention, repositories: await Promise.all(repositories) },
        schedules: Object.entries(schedules).map(([schedule, { cron, timezone }]) => ({
          ...{ name: schedule, cron, timezone },
          nextAt: new Cron(cron, { timezone }).nextRun()?.toISOString() ?? null,
        })),
        problems: [
          ...problems.filter(({ project }) => project === name).map(({ problem }) => problem),
          ...(
            await Promise.all(Object.keys(schedules).map((schedule) => this.schedules.problemsOf(name, schedule)))
          ).flat(),
        ],
      };
    });
    return Promise.all(views);
  }
}
