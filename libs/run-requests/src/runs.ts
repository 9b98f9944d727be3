import { Bus } from '@andon/bus';
import { removeHiddenText, type Cleaned } from '@andon/guards';
import { subjects, type CommandMessage, type CommandReply, type EventView, type RunView } from '@andon/protocol';
import { runIdSchema, type HiddenText, type OutsideCommand, type Run } from '@andon/run';
import { EventRepository, foldStream, Texts } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { adviceOf } from './advice';
import { Idempotency, type Repeatable, type Sender } from './idempotency';
import { engineUnreachable } from './recorder';
import { badRequest, RequestRefusal } from './refusal';

/** Text is read as Markdown, unless whoever knows how it was shown has cleaned it already. */
export function visiblePart(text: string, removed?: HiddenText): Cleaned {
  // A byte-order mark is how the file was saved, and no part of its text.
  const cleaned = removed ? { ...removed, text } : removeHiddenText(text.replace(/^\uFEFF/, ''));
  if (cleaned.text.trim() !== '') return cleaned;
  throw badRequest(
    'The text holds only HTML comments and other text that a page hides. Say what you want in plain words.',
  );
}

/** What people do to a run, whether through the API, a comment or Slack. */
@Injectable()
export class Runs {
  constructor(
    private readonly bus: Bus,
    private readonly events: EventRepository,
    private readonly idempotency: Idempotency,
    private readonly texts: Texts,
  ) {}

  async eventsOf(id: string): Promise<EventView[]> {
    const events = runIdSchema.safeParse(id).success ? await this.events.readStream(id) : [];
    if (events.length > 0) return events;
    throw new RequestRefusal('not_found', 'unknown_run', 'There is no such run. `andon runs` lists them.');
  }

  async find(id: string): Promise<Run> {
    return foldStream(await this.eventsOf(id)) as Run;
  }

  /** Why a run has stopped or failed, and what to do next. */
  async reasonOf(run: Run): Promise<RunView['reason']> {
    const { id, stop, failure } = run;
    if (failure)
      return {
        code: 'internal_fault',
        message: `${failure} This is a fault in Andon. \`andon events ${id}\` has the record.`,
      };
    if (!stop) return null;
    const { code, message, detail } = stop.reason;
    const report = detail ? await this.texts.showReport(detail) : undefined;
    return { code, message: [message, report?.summary, adviceOf(run, code).nextStep].filter(Boolean).join('\n') };
  }

  async answer(
    run: Run,
    given: { text: string; allow?: boolean; halt?: number; removed?: HiddenText },
    { actor, repeatable }: Sender,
  ): Promise<Run> {
    const { text, ...removed } = visiblePart(given.text, given.removed);
    const address = await this.addressOf(run, given.halt, repeatable);
    const command = { ...given, ...address, type: 'answer', text: await this.texts.put(text), removed } as const;
    return this.send(run.id, command, actor);
  }

  /** A reply belongs to the stop that its sender saw, however late or often it reaches the engine. */
  async addressOf(run: Run, halt = run.halt, repeatable?: Repeatable): Promise<{ halt?: number; requestKey?: string }> {
    const target = await this.idempotency.settle(run.stop ? repeatable : undefined, { runId: run.id, halt });
    return { halt: target.halt, requestKey: repeatable?.requestKey };
  }

  async send(runId: string, command: OutsideCommand, actor: string): Promise<Run> {
    const message: CommandMessage = { runId, actor, command };
    const { refusal } = await this.bus.ask<CommandReply>(subjects.commands, message).catch(engineUnreachable);
    if (refusal) throw new RequestRefusal('conflict', refusal.code, refusal.message);
    return this.find(runId);
  }
}
