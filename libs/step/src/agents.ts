import type { AgentResult, ProductTool } from '@andon/agent';
import { isHidden } from '@andon/guards';
import { addUsage, NO_USAGE, type Change, type FixedAgent } from '@andon/run';
import { Secrets } from '@andon/secrets';
import { Credentials } from '@andon/service';
import { Texts } from '@andon/store';
import { grantTools, type Finding } from '@andon/workflow';
import { Workspaces, type Workspace } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import type { ZodType } from 'zod';
import { askAgent, FAULT_CODES } from './ask-agent';
import { protectionOf } from './change-guards';
import { readGuidance } from './guidance';
import type { Job, Outcome } from './job';
import { renderPrompt } from './prompt';
import { PromptSections, type SectionRequest } from './prompt-sections';
import { systemPrompt, type Instructions } from './system-prompt';

export interface Question<Answer> {
  answerSchema: ZodType<Answer>;
  sections: readonly SectionRequest[];
  task: string;
  /** Why a path may not be written. Without it, none may. */
  refuseWrite?: (path: string) => string | undefined;
  /** A running product's tools. `lost` aborts when it can no longer be used, which ends the agent. */
  product?: { tools: readonly ProductTool[]; lost: AbortSignal };
  /** Bounds of this question, beside the step's own. */
  limits?: { turns: number; timeoutMs: number };
  /** What people read of the answer. */
  summarize(answer: Answer): { summary: string; findings?: Finding[] };
}

export type Reply<Answer> = { answer: Answer; report: string } | { fault: Outcome };

const FAULT_MESSAGES = {
  failed: 'The agent gave no valid answer.',
  timed_out: 'The agent ran out of time.',
  unavailable: 'The executor could not run.',
  wrong_model: 'A model other than the one asked for answered.',
  login_expired: 'The provider refused the credentials.',
  over_budget: 'What is left of limits.runCostUsd or limits.dayCostUsd does not cover the next model call.',
};

async function closing<T>(workspace: Workspace, work: (workspace: Workspace) => Promise<T>): Promise<T> {
  try {
    return await work(workspace);
  } finally {
    await workspace.close();
  }
}

/** Asks the agent of a step's node, with that node's tools and no others. */
@Injectable()
export class Agents {
  constructor(
    private readonly credentials: Credentials,
    private readonly secrets: Secrets,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  /** A throwaway layer over the run's commit. Nothing written there outlives `work` unless it takes a snapshot. */
  async inWorkspace<T>(
    job: Job,
    work: (workspace: Workspace) => Promise<T>,
    change: Change | undefined = job.run.change,
  ): Promise<T> {
    const request = { environment: job.environment(), change, hide: isHidden, signal: job.signal };
    return closing(await this.workspaces.open(request), work);
  }

  /** A throwaway layer for starting the product, apart from what the agent reads. Without `change`, it is the base. */
  async withProduct<T>(job: Job, change: Change | undefined, work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const request = { environment: job.environment(), change, hide: isHidden, rebuilt: true, signal: job.signal };
    return closing(await this.workspaces.open(request), work);
  }

  ask<Answer>(job: Job, question: Question<Answer>): Promise<Reply<Answer>> {
    return this.inWorkspace(job, (workspace) => this.askIn(workspace, job, question));
  }

  async askIn<Answer>(workspace: Workspace, job: Job, question: Question<Answer>): Promise<Reply<Answer>> {
    const { run, node, step, allowance } = job;
    const { product, refuseWrite = (): string => 'This step writes nothing.' } = question;
    const agent = run.settings.agents[step.node];
    if (!agent || !node || !('role' in node)) throw new Error(`The node "${step.node}" has no agent.`);
    const { role } = node;
    const [instructions, sections] = await Promise.all([
      this.instructionsOf(job, agent),
      new PromptSections(run, this.texts, this.workspaces).read(question.sections),
    ]);
    const granted = grantTools(role, agent.tools, node.kind === 'agent' ? node.tools : undefined);
    // A step may ask twice, within one allowance.
    const { usage: spent = NO_USAGE, log: earlierLog } = job.trace;
    const before = spent.costMicroUsd;

    const result = await askAgent({
      runId: run.id,
      role,
      model: agent.model,
      effort: agent.effort,
      executor: agent.executor ?? run.settings.executor,
      executors: run.settings.executors,
      env: await this.credentials.environment(),
      system: (tools) => systemPrompt(role, tools, instructions),
      prompt: renderPrompt(sections, question.task),
      answerSchema: question.answerSchema,
      access: {
        workspace,
        tools: granted,
        productTools: product?.tools,
        checks: run.commands?.verify,
        refuseWrite,
        secrets: this.secrets,
      },
      prices: run.settings.prices,
      allowanceMicroUsd: (step.lease?.ceilingMicroUsd ?? step.lease?.allowanceMicroUsd ?? 0) - before,
      reserve:
        allowance &&
        (async ({ spentMicroUsd, neededMicroUsd, canWait }, stop): Promise<number> => {
          const need = { spentMicroUsd: before + spentMicroUsd, neededMicroUsd: before + neededMicroUsd, canWait };
          return (await allowance.cover(need, stop)) - before;
        }),
      timeoutMs: Math.min(job.remainingMs, question.limits?.timeoutMs ?? Infinity),
      maxTurns: question.limits?.turns,
      signal: product ? AbortSignal.any([job.signal, product.lost]) : job.signal,
      onProgress: ({ activity, usage, largestCallMicroUsd }) =>
        job.report(activity, { usage: addUsage(spent, usage), largestCallMicroUsd }),
    });
    const usage = addUsage(spent, result.usage);
    Object.assign(job.trace, { usage, model: agent.model, turns: (job.trace.turns ?? 0) + result.turns });
    job.report('reading the answer', { usage, largestCallMicroUsd: 0 });
    job.trace.log = await this.texts.put(
      (earlierLog ? `${await this.texts.read(earlierLog)}\n\n` : '') + result.transcript,
    );
    const { definitions, calls } = result.toolbox;
    const refused = calls.filter((call) => call.refused).length;
    const message = `${refused} tool calls were refused. The step's log has each.`;
    const refusal = { code: 'outside_role', message } as const;
    const examined = { tools: definitions.length, calls: calls.length, refused };
    job.guard({ guard: 'tool_rights', examined, ...(refused > 0 && { refusal, sentBack: true }) });
    return this.read(result, question);
  }

  private async read<Answer>(result: AgentResult<Answer>, question: Question<Answer>): Promise<Reply<Answer>> {
    if (result.kind === 'ok') {
      const { answer } = result;
      const text = JSON.stringify(answer, null, 1);
      return { answer, report: await this.texts.putReport({ ...question.summarize(answer), text }) };
    }
    const detail = await this.texts.putReport({ summary: result.message });
    if (result.kind === 'limited') return { fault: { outcome: 'limited', detail, retryAfterMs: result.retryAfterMs } };
    const reason = { code: FAULT_CODES[result.kind], message: FAULT_MESSAGES[result.kind], detail };
    return { fault: { outcome: 'stopped', reason } };
  }

  private async instructionsOf({ run }: Job, agent: FixedAgent): Promise<Instructions> {
    const { project } = run.settings;
    const [brief, skills, guidance] = await Promise.all([
      this.texts.read(agent.brief),
      Promise.all((agent.skills ?? []).map(async ({ name, text }) => ({ name, text: await this.texts.read(text) }))),
      readGuidance(this.workspaces, run.source, project),
    ]);
    if ('missing' in guidance) throw new Error(`${project.guidance?.file} lacks a section that prepare found in it.`);
    return { brief, skills, guidance: guidance.text, commands: run.commands, protection: protectionOf(run) };
  }
}
