import { touchedPaths } from '@andon/guards';
import { titleOf, type Overrides } from '@andon/protocol';
import type { Change, HiddenText, RecordedChange, Run, RunRequest, Source } from '@andon/run';
import { badConfiguration, Idempotency, RequestRefusal, Runs, visiblePart, type Repeatable } from '@andon/run-requests';
import { Secrets } from '@andon/secrets';
import type { ProjectFile, TextFile } from '@andon/settings';
import { Texts } from '@andon/store';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { isAboutFault } from './fault-text';
import { capped } from './project-file';
import { BY_REQUEST, Tickets } from './tickets';
import { SettingsFixer } from './settings-fixer';

export interface Order extends Pick<
  RunRequest,
  'source' | 'target' | 'origin' | 'ticketKey' | 'trigger' | 'repair' | 'evaluation'
> {
  ticket: string;
  /** Set when the ticket has been cleaned already. */
  removed?: HiddenText;
  projectFile: ProjectFile;
  project?: string;
  ref?: string;
  workflow?: string | TextFile;
  allowProtected?: readonly string[];
  overrides?: Overrides & { runCostUsd?: number };
  /** A whole name, or the start of one that the run's id completes. */
  branch: { name: string } | { prefix: string };
  given?: { patch: string } | { change: Change; conflicts?: string[] };
  repeatable?: Repeatable;
}

/** The one way in for a run, wherever its ticket came from. */
@Injectable()
export class RunStarter {
  constructor(
    private readonly fixer: SettingsFixer,
    private readonly idempotency: Idempotency,
    private readonly runs: Runs,
    private readonly secrets: Secrets,
    private readonly texts: Texts,
    private readonly tickets: Tickets,
    private readonly workspaces: Workspaces,
  ) {}

  async start(order: Order, actor: string): Promise<Run> {
    const { source, target, origin, ticketKey, repair, evaluation, branch, workflow, overrides } = order;
    const { project = null, ref = null, allowProtected = [] } = order;
    const { text, ...removed } = visiblePart(order.ticket, order.removed);
    const projectFile = capped(order.projectFile, origin);
    const earlier = repair && { project: projectFile, allowProtected: [...allowProtected] };
    const fixed = await this.fixer.fix({ source, projectFile, project, workflow, allowProtected, overrides, earlier });
    refuseMismatch(fixed.workflow, order);

    const change = order.given && (await this.record(source, order.given, `${titleOf(text)}\n`));
    const runId = ticketKey ? await this.tickets.nextRunId(ticketKey) : `run-${randomBytes(5).toString('hex')}`;
    const id = (await this.idempotency.settle(order.repeatable, { runId })).runId;
    const trigger = ticketKey && (order.trigger ?? BY_REQUEST + randomBytes(8).toString('hex'));
    const request: RunRequest = {
      ...{ ...fixed, id, ref, project, source, target, origin, ticketKey, trigger, repair, evaluation },
      ticket: await this.texts.put(text),
      branch: 'name' in branch ? branch.name : branch.prefix + id,
      given: change,
      requestKey: order.repeatable?.requestKey,
      aboutFault: isAboutFault(text) || undefined,
    };
    const run = await this.runs.send(id, { type: 'request', request, removed }, actor);
    // Two who start one ticket at once choose the same id, and the engine keeps the first.
    if (run.trigger !== trigger) throw Tickets.taken(run.id);
    return run;
  }

  private async record(source: Source, given: NonNullable<Order['given']>, message: string): Promise<RecordedChange> {
    if ('patch' in given && (await this.secrets.find(given.patch)).length > 0) {
      throw new RequestRefusal(
        'unusable',
        'secret_in_diff',
        'The patch holds what looks like a credential. Take it out.',
      );
    }
    const change =
      'patch' in given
        ? await this.workspaces.applyPatch(source, given.patch, await this.secrets.clear(message))
        : given.change;
    const { text, files } = await this.workspaces.diff(source, change);
    if (files.length === 0)
      throw new RequestRefusal('unusable', 'empty_diff', 'The change to start from alters nothing.');
    const conflicts = 'conflicts' in given ? given.conflicts : undefined;
    return { ...change, diff: await this.texts.putDiff(text), files: touchedPaths(files), refused: false, conflicts };
  }
}

function refuseMismatch({ name, graph }: RunRequest['workflow'], { given }: Order): void {
  if (!graph.startsFrom === !given) return;
  const message = given
    ? `The workflow ${name} writes its own change. Choose one with \`startsFrom: change\`, such as review.`
    : `The workflow ${name} starts from a change. Give one with --patch, or choose another workflow.`;
  throw badConfiguration(message);
}
