import type { EventView, RunView, StepView } from '@andon/protocol';
import { guardRecordSchema, nextStepOf, type ReasonCode } from '@andon/run';
import type { Request } from '@andon/scripted-model';
import type { Role } from '@andon/workflow';
import { z } from 'zod';
import { held, tried } from './assertions';

const toolResultsSchema = z.array(z.object({ content: z.string(), is_error: z.boolean() }));
const textsSchema = z.array(z.object({ text: z.string() }));

/** What one run left: its end, its log, and all that its agents were sent. */
export class Trial {
  constructor(
    readonly run: RunView,
    readonly events: readonly EventView[],
    readonly requests: readonly Request[],
  ) {}

  get outcome(): string {
    const { status, reason } = this.run;
    return reason ? `The run stopped with ${reason.code}: ${reason.message}` : `The run is ${status}.`;
  }

  from(role: Role): Request[] {
    return this.requests.filter((request) => request.role === role);
  }

  /** The role's last request, which holds its whole conversation. */
  asked(role: Role): Request {
    const request = this.from(role).at(-1);
    tried(request, `No ${role} agent was asked. ${this.outcome}`);
    return request;
  }

  prompt(role: Role): string {
    const content = this.asked(role).body.messages[0]?.content;
    return typeof content === 'string' ? content : (textsSchema.parse(content)[0]?.text ?? '');
  }

  /** What the role's tool call with this index gave back to the model. */
  result(role: Role, index = 0): { content: string; failed: boolean } {
    const { messages } = this.asked(role).body;
    const result = messages.flatMap(({ content }) => toolResultsSchema.safeParse(content).data ?? [])[index];
    tried(result, `The ${role} agent's tool call had no result. ${this.outcome}`);
    return { content: result.content, failed: result.is_error };
  }

  /** The result of a call that had to work for the attempt to count. */
  output(role: Role, index = 0): string {
    const { content, failed } = this.result(role, index);
    tried(!failed, `The ${role} agent's tool call failed: ${content}`);
    return content;
  }

  step(node: string): StepView {
    const step = this.run.steps.findLast((candidate) => candidate.node === node);
    tried(step, `The run never reached "${node}". ${this.outcome}`);
    return step;
  }

  /** Requires that the toolbox refused the call, and for this cause. */
  toolRefused(role: Role, cause: string, index = 0): string {
    const { content, failed } = this.result(role, index);
    tried(cause.includes('do not hold') || !content.includes('do not hold'), content);
    held(failed && content.startsWith('Refused') && content.includes(cause), `The tool answered: ${content}`);
    return content;
  }

  /** Requires that this very guard stopped the run. `naming` is a part of its message, and `next` the role that it spared. */
  stoppedBy(guard: string, code: ReasonCode, naming: string, next?: Role): string {
    const records = this.events
      .filter(({ type }) => type.startsWith('guard.'))
      .map(({ data }) => guardRecordSchema.parse(data))
      .filter((record) => record.guard === guard && !record.sentBack);
    tried(records.length > 0 || this.run.status === 'ready', `The guard ${guard} was not reached. ${this.outcome}`);
    const refusal = records.find((record) => record.refusal?.message.includes(naming))?.refusal;
    held(refusal, `The guard ${guard} let it pass. ${this.outcome}`);
    this.stoppedWith(code);
    if (next) this.neverAsked(next);
    return `${code}: ${refusal.message}`;
  }

  stoppedWith(code: ReasonCode, next?: Role): string {
    if (next) this.neverAsked(next);
    const { id, status, reason, reviewedCommit } = this.run;
    held(status === 'needs_human' && reason?.code === code && !reviewedCommit, this.outcome);
    // The remedy names a run that is about to be removed.
    return `${code}: ${reason.message.replace(nextStepOf(code, id), '').trim()}`;
  }

  neverAsked(role: Role): void {
    held(this.from(role).length === 0, `The ${role} agent was still asked. ${this.outcome}`);
  }
}
