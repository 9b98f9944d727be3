import { Commits } from '@andon/git';
import { touchedPaths } from '@andon/guards';
import { titleOf, type Overrides } from '@andon/protocol';
import type { Change, RecordedChange, Run, RunRequest, Source } from '@andon/run';
import {
  badConfiguration,
  Idempotency,
  RequestRefusal,
  Runs,
  unusable,
  visiblePart,
  type Sender,
} from '@andon/run-requests';
import { Secrets } from '@andon/secrets';
import type { ProjectFile, TextFile } from '@andon/settings';
import { BookmarkRepository, Texts, TicketRunRepository } from '@andon/store';
import { BY_REQUEST, type Ticket } from '@andon/ticket-sources';
import { Injectable } from '@nestjs/common';
import { hash, randomBytes, randomUUID } from 'node:crypto';
import { isAboutFault } from '../fault-text';
import { capped } from './project-file';
import { SettingsResolver } from './settings-resolver';

export interface NewRun
  extends Omit<Ticket, 'workflow'>, Pick<RunRequest, 'source' | 'target' | 'repair' | 'evaluation'> {
  projectFile: ProjectFile;
  project?: string;
  workflow?: string | TextFile;
  allowProtected?: readonly string[];
  overrides?: Overrides & { runCostUsd?: number };
  /** A whole name, or the start of one that the run's id completes. */
  branch: { name: string } | { prefix: string };
  given?: { patch: string } | { change: Change; conflicts?: string[] };
}

function ticketTaken(runId: string): RequestRefusal {
  const message = `This ticket already has ${runId}. Let it end, answer it, or cancel it.`;
  return new RequestRefusal('conflict', 'ticket_taken', message);
}

/** The one way in for a run, wherever its ticket came from. */
@Injectable()
export class RunStarter {
  constructor(
    private readonly bookmarks: BookmarkRepository,
    private readonly commits: Commits,
    private readonly idempotency: Idempotency,
    private readonly resolver: SettingsResolver,
    private readonly runs: Runs,
    private readonly secrets: Secrets,
    private readonly texts: Texts,
    private readonly ticketRuns: TicketRunRepository,
  ) {}

  async start(asked: NewRun, { actor, repeatable }: Sender): Promise<Run> {
    const { source, target, origin, ticketKey, repair, evaluation, branch } = asked;
    const { project = null, ref = null, allowProtected = [] } = asked;
    const { text, ...removed } = visiblePart(asked.ticket, asked.removed);
    const projectFile = capped(asked.projectFile, origin);
    const earlier = repair && { project: projectFile, allowProtected: [...allowProtected] };
    const resolved = await this.resolver.resolve({ ...asked, projectFile, project, allowProtected, earlier });
    refuseMismatch(resolved.workflow, asked);

    const change = asked.given && (await this.record(source, asked.given, `${titleOf(text)}\n`));
    const runId = ticketKey ? await this.nextRunId(ticketKey) : `run-${randomBytes(5).toString('hex')}`;
    const id = (await this.idempotency.settle(repeatable, { runId })).runId;
    const trigger = ticketKey && (asked.trigger ?? BY_REQUEST + randomBytes(8).toString('hex'));
    const request: RunRequest = {
      ...{ ...resolved, id, ref, project, source, target, origin, ticketKey, trigger, repair, evaluation },
      ticket: await this.texts.put(text),
      branch: 'name' in branch ? branch.name : branch.prefix + id,
      given: change,
      requestKey: repeatable?.requestKey,
      aboutFault: isAboutFault(text) || undefined,
    };
    const run = await this.runs.send(id, { type: 'request', request, removed }, actor);
    // Two who start one ticket at once choose the same id, and the engine keeps the first.
    if (run.trigger !== trigger) throw ticketTaken(run.id);
    return run;
  }

  /** The id follows from how many runs the ticket has had, so the log's primary key settles a race between replicas. */
  private async nextRunId(ticketKey: string): Promise<string> {
    const earlier = await this.ticketRuns.ofTicket(ticketKey);
    const live = earlier.find((run) => run.isLive);
    if (live) throw ticketTaken(live.id);
    // Two installations may serve one repository, and must not choose the same branch.
    const salt = await this.bookmarks.setOnce('installation', randomUUID());
    return `run-${hash('sha256', `${salt} ${ticketKey} ${earlier.length}`).slice(0, 10)}`;
  }

  private async record(source: Source, given: NonNullable<NewRun['given']>, message: string): Promise<RecordedChange> {
    if ('patch' in given && (await this.secrets.find(given.patch)).length > 0) {
      throw unusable('secret_in_diff', 'The patch holds what looks like a credential. Take it out.');
    }
    const change =
      'patch' in given
        ? await this.commits.applyPatch(source, given.patch, await this.secrets.clear(message))
        : given.change;
    const { text, files } = await this.commits.diff(source, change);
    if (files.length === 0) throw unusable('empty_diff', 'The change to start from alters nothing.');
    const conflicts = 'conflicts' in given ? given.conflicts : undefined;
    return { ...change, diff: await this.texts.putDiff(text), files: touchedPaths(files), refused: false, conflicts };
  }
}

function refuseMismatch({ name, graph }: RunRequest['workflow'], { given }: NewRun): void {
  if (!graph.startsFrom === !given) return;
  const message = given
    ? `The workflow ${name} writes its own change. Choose one with \`startsFrom: change\`, such as review.`
    : `The workflow ${name} starts from a change. Give one with --patch, or choose another workflow.`;
  throw badConfiguration(message);
}
