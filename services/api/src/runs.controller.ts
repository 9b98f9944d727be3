import { Bus } from '@andon/bus';
import { removeHiddenText, type Cleaned } from '@andon/guards';
import {
  answerRequestSchema,
  retryRequestSchema,
  runSummarySchema,
  runViewSchema,
  startRequestSchema,
  subjects,
  type CommandReply,
  type PersonCommand,
  type RunSummary,
  type RunView,
} from '@andon/protocol';
import { runIdSchema, type Run } from '@andon/run';
import { parseProjectFile, type ProjectFile, type TextFile } from '@andon/settings';
import { ArtifactStore, Database, readRun, Texts } from '@andon/store';
import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { ApiError, parseRequest, valid } from './api-error';
import { listQuerySchema, runQuerySchema } from './queries';
import { Route } from './route';
import { RunViews } from './run-views';
import { SettingsFixer } from './settings-fixer';
import { Wakeups } from './wakeups';

/** Whoever holds this installation's token. */
const ACTOR = 'user:local';

const projectFileOf = (file?: TextFile | null): ProjectFile =>
  valid(parseProjectFile(file ?? { name: 'andon.yaml', text: '' }));

function visiblePart(text: string): Cleaned {
  // A byte-order mark is how the file was saved, and no part of its text.
  const cleaned = removeHiddenText(text.replace(/^\uFEFF/, ''));
  if (cleaned.text.trim() !== '') return cleaned;
  throw new ApiError(
    400,
    'bad_request',
    'The text holds only HTML comments and invisible characters. Say what you want in plain words.',
  );
}

@Controller('api/runs')
export class RunsController {
  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly bus: Bus,
    private readonly database: Database,
    private readonly fixer: SettingsFixer,
    private readonly texts: Texts,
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
    return this.views.of(
      await this.wakeups.until(
        id,
        waitMs,
        () => this.find(id),
        (run) => run.seq > after,
      ),
    );
  }

  @Post()
  @Route({
    tier: 'operator',
    summary: 'Start a run from an uploaded base',
    body: startRequestSchema,
    reply: runViewSchema,
  })
  async start(@Body() body: unknown): Promise<RunView> {
    const {
      source,
      ticket,
      ref = null,
      project = null,
      branchPrefix,
      ...chosen
    } = parseRequest(startRequestSchema, body);
    for (const bundle of source.bundles) {
      if (!(await this.artifacts.has(bundle)))
        throw new ApiError(400, 'bad_request', `The bundle ${bundle} has not been uploaded.`);
    }
    const { text, ...removed } = visiblePart(ticket);
    const projectFile = projectFileOf(chosen.projectFile);
    const fixed = await this.fixer.fix({
      ...chosen,
      source,
      projectFile,
      project,
      workflow: chosen.workflow ?? projectFile.workflow,
    });
    const id = `run-${randomBytes(5).toString('hex')}`;
    const request = {
      ...fixed,
      id,
      ticket: await this.texts.put(text),
      ref,
      project,
      source,
      branch: branchPrefix + id,
    };
    return this.send(id, { type: 'request', request, removed });
  }

  @Post(':id/answer')
  @Route({
    tier: 'operator',
    summary: "Answer a stopped run's question",
    body: answerRequestSchema,
    reply: runViewSchema,
  })
  @HttpCode(200)
  async answer(@Param('id') id: string, @Body() body: unknown): Promise<RunView> {
    const { text: given, allow } = parseRequest(answerRequestSchema, body);
    const { text, ...removed } = visiblePart(given);
    await this.find(id);
    return this.send(id, { type: 'answer', text: await this.texts.put(text), allow, removed });
  }

  @Post(':id/retry')
  @Route({
    tier: 'operator',
    summary: 'Reread the settings and continue',
    body: retryRequestSchema,
    reply: runViewSchema,
  })
  @HttpCode(200)
  async retry(@Param('id') id: string, @Body() body: unknown): Promise<RunView> {
    const { projectFile, allowProtected } = parseRequest(retryRequestSchema, body ?? {});
    const run = await this.find(id);
    const { settings } = await this.fixer.fix({
      projectFile: projectFile === undefined ? run.settings.project : projectFileOf(projectFile),
      // The graph stays, because the run's steps name its nodes. Its agents are read again.
      workflow: { name: run.workflow.name, text: `---\n${JSON.stringify(run.workflow.graph)}\n---\n` },
      source: run.source,
      project: run.project,
      allowProtected: [...run.settings.allowProtected, ...allowProtected],
    });
    return this.send(id, { type: 'retry', settings });
  }

  @Post(':id/cancel')
  @Route({ tier: 'operator', summary: 'Cancel a run', reply: runViewSchema })
  @HttpCode(200)
  async cancel(@Param('id') id: string): Promise<RunView> {
    await this.find(id);
    return this.send(id, { type: 'cancel' });
  }

  private async find(id: string): Promise<Run> {
    const run = runIdSchema.safeParse(id).success ? await readRun(this.database, id) : undefined;
    if (!run) throw new ApiError(404, 'unknown_run', 'There is no such run. `andon runs` lists them.');
    return run;
  }

  private async send(runId: string, command: PersonCommand['command']): Promise<RunView> {
    const message: PersonCommand = { runId, actor: ACTOR, command };
    const { refusal } = await this.bus.ask<CommandReply>(subjects.commands, message).catch((error: Error) => {
      throw new ApiError(
        503,
        'engine_unreachable',
        `The engine did not confirm this (${error.message}). \`andon status\` shows whether it runs.`,
      );
    });
    if (refusal) throw new ApiError(409, refusal.code, refusal.message);
    return this.views.of(await this.find(runId));
  }
}
