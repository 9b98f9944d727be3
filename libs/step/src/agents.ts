import { Annotations, createToolbox, type AgentResult, type ProductTool } from '@andon/agent';
import { isHidden } from '@andon/guards';
import { addUsage, NO_USAGE, type Change, type ReasonCode } from '@andon/run';
import { Secrets } from '@andon/secrets';
import { Credentials } from '@andon/service';
import { Texts } from '@andon/store';
import { grantTools, type Finding } from '@andon/workflow';
import { Workspaces, type Workspace } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import type { ZodType } from 'zod';
import { extractGuidance } from './guidance';
import type { Job, Outcome } from './job';
import { renderPrompt, type Section } from './prompt';
import { briefOf, executorOf } from './staffing';
import { systemPrompt } from './system-prompt';

export interface Question<Answer> {
  answerSchema: ZodType<Answer>;
  sections: readonly (Section | Promise<Section | Section[] | undefined> | undefined)[];
  task: string;
  /** Why a path may not be written. Without it, none may. */
  refuseWrite?: (path: string) => string | undefined;
  /** A running product's tools. `lost` aborts when it can no longer be used, which ends the agent. */
  product?: { tools: readonly ProductTool[]; lost: AbortSignal };
  /** Bounds of this question, beside the step's own. */
  limits?: { turns: number; timeoutMs: number };
  /** What people read of the answer. */
  digest(answer: Answer): { summary: string; findings?: Finding[] };
}

export type Reply<Answer> = { answer: Answer; report: string } | { fault: Outcome; ranOutOfTime?: boolean };

type Fault = Exclude<AgentResult<unknown>['kind'], 'ok' | 'limited'>;

const FAULTS: Record<Fault, [ReasonCode, string]> = {
  failed: ['agent_failed', 'The agent gave no valid answer.'],
  timed_out: ['agent_failed', 'The agent ran out of time.'],
  unavailable: ['executor_unavailable', 'The executor could not run.'],
  wrong_model: ['wrong_model', 'A model other than the one asked for answered.'],
  login_expired: ['login_expired', 'The provider refused the credentials.'],
  over_budget: [
    'cost_budget',
    'What is left of limits.runCostUsd or limits.dayCostUsd does not cover the next model call.',
  ],
};

async function sectionsOf({ sections }: Pick<Question<unknown>, 'sections'>): Promise<(Section | undefined)[]> {
  return (await Promise.all(sections.map(async (section) => section))).flat();
}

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

  async ask<Answer>(job: Job, question: Question<Answer>): Promise<Reply<Answer>> {
    // They are already being read, and one that failed while nobody waited for it would end the process.
    await sectionsOf(question);
    return this.inWorkspace(job, (workspace) => this.askIn(workspace, job, question));
  }

  async askIn<Answer>(workspace: Workspace, job: Job, question: Question<Answer>): Promise<Reply<Answer>> {
    const { run, node } = job;
    const { product } = question;
    const signal = product ? AbortSignal.any([job.signal, product.lost]) : job.signal;
    const agent = run.settings.agents[job.step.node];
    if (!agent || !node || !('role' in node)) throw new Error(`The node "${job.step.node}" has no agent.`);
    const [brief, guidance, sections] = await Promise.all([
      briefOf(agent, this.texts),
      this.guidance(job),
      sectionsOf(question),
    ]);

    const granted = grantTools(node.role, agent.tools, node.kind === 'agent' ? node.tools : undefined);
    const { refuseWrite = (): string => 'This step writes nothing.' } = question;
    const annotations = new Annotations(this.secrets);
    const toolbox = createToolbox({
      workspace,
      tools: granted,
      productTools: product?.tools,
      refuseWrite,
      hidden: isHidden,
      annotations,
      signal,
    });
    const tools = toolbox.definitions.map(({ name }) => name);
    // A step may ask twice, within one allowance.
    const { usage: spent = NO_USAGE, log: earlierLog } = job.trace;
    const { allowance, step } = job;
    const before = spent.costMicroUsd;

    const result = await executorOf(run.settings, agent, await this.credentials.environment()).run({
      runId: run.id,
      role: node.role,
      model: agent.model,
      effort: agent.effort,
      system: this.secrets.clearKnown(systemPrompt({ run, role: node.role, tools, brief, guidance })),
      prompt: annotations.clearPrompt(renderPrompt(sections, question.task)),
      answerSchema: question.answerSchema,
      toolbox,
      workspace,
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
      signal,
      onProgress: ({ activity, usage, largestCallMicroUsd }) =>
        job.report(activity, { usage: addUsage(spent, usage), largestCallMicroUsd }),
    });
    const usage = addUsage(spent, result.usage);
    Object.assign(job.trace, { usage, model: agent.model, turns: (job.trace.turns ?? 0) + result.turns });
    job.report('reading the answer', { usage, largestCallMicroUsd: 0 });
    job.trace.log = await this.texts.put(
      (earlierLog ? `${await this.texts.read(earlierLog)}\n\n` : '') + result.transcript,
    );
    const refused = toolbox.calls.filter((call) => call.refused).length;
    const refusal = {
      code: 'outside_role',
      message: `${refused} tool calls were refused. The step's log has each.`,
    } as const;
    const examined = { tools: tools.length, calls: toolbox.calls.length, refused };
    job.guard({ guard: 'tool_rights', examined, ...(refused > 0 && { refusal, sentBack: true }) });
    return this.read(result, question);
  }

  private async read<Answer>(result: AgentResult<Answer>, question: Question<Answer>): Promise<Reply<Answer>> {
    if (result.kind === 'ok') {
      const { answer } = result;
      return {
        answer,
        report: await this.texts.putReport({ ...question.digest(answer), text: JSON.stringify(answer, null, 1) }),
      };
    }
    const detail = await this.texts.putReport({ summary: result.message });
    if (result.kind === 'limited') return { fault: { outcome: 'limited', detail, retryAfterMs: result.retryAfterMs } };
    const [code, message] = FAULTS[result.kind];
    return {
      fault: { outcome: 'stopped', reason: { code, message, detail } },
      ranOutOfTime: result.kind === 'timed_out',
    };
  }

  private async guidance({ run }: Job): Promise<string | undefined> {
    const { guidance } = run.settings.project;
    if (!guidance) return undefined;
    const extracted = extractGuidance(
      (await this.workspaces.readFile(run.source, guidance.file)) ?? '',
      guidance.sections,
    );
    if ('missing' in extracted) throw new Error(`${guidance.file} lacks a section that prepare found in it.`);
    return extracted.text;
  }
}
