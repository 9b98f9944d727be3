import { createExecutor, createToolbox, type AgentResult } from '@andon/agent';
import { isHidden, protectionTest } from '@andon/guards';
import type { ReasonCode } from '@andon/run';
import { Texts } from '@andon/store';
import { grantTools, type Finding } from '@andon/workflow';
import { Workspaces, type Workspace } from '@andon/workspace';
import { Inject, Injectable } from '@nestjs/common';
import type { ZodType } from 'zod';
import { extractGuidance } from './guidance';
import type { Job, Outcome } from './job';
import { renderPrompt, type Section } from './prompt';
import { systemPrompt } from './system-prompt';

export const ENV = Symbol('env');

export interface Question<Answer> {
  answerSchema: ZodType<Answer>;
  sections: readonly (Section | Promise<Section | undefined> | undefined)[];
  task: string;
  /** What people read of the answer. */
  digest(answer: Answer): { summary: string; findings?: Finding[] };
}

export type Reply<Answer> = { answer: Answer; report: string } | { fault: Outcome };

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

/** Asks the agent of a step's node, with that node's tools and no others. */
@Injectable()
export class Agents {
  constructor(
    @Inject(ENV) private readonly env: NodeJS.ProcessEnv,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  /** A throwaway layer over the run's commit. Nothing written there outlives `work` unless it takes a snapshot. */
  async inWorkspace<T>(job: Job, work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const request = { environment: job.environment(), change: job.run.change, hide: isHidden, signal: job.signal };
    const workspace = await this.workspaces.open(request);
    try {
      return await work(workspace);
    } finally {
      await workspace.close();
    }
  }

  ask<Answer>(job: Job, question: Question<Answer>): Promise<Reply<Answer>> {
    return this.inWorkspace(job, (workspace) => this.askIn(workspace, job, question));
  }

  async askIn<Answer>(workspace: Workspace, job: Job, question: Question<Answer>): Promise<Reply<Answer>> {
    const { run, node, signal } = job;
    const agent = run.settings.agents[job.step.node];
    if (!agent || !node || !('role' in node)) throw new Error(`The node "${job.step.node}" has no agent.`);
    const [brief, guidance, sections] = await Promise.all([
      this.texts.read(agent.brief),
      this.guidance(job),
      Promise.all(question.sections.map(async (section) => section)),
    ]);

    const tools = grantTools(node.role, agent.tools, node.kind === 'agent' ? node.tools : undefined);
    const isProtected = protectionTest({ ...run.settings.project, allowProtected: run.settings.allowProtected });
    const refuseWrite = (path: string): string | undefined =>
      isProtected(path) ? `${path} is a protected path, which no agent may change.` : undefined;
    const toolbox = createToolbox({ workspace, tools, refuseWrite, hidden: isHidden, signal });

    const result = await createExecutor(run.settings.executor, this.env).run({
      runId: run.id,
      role: node.role,
      model: agent.model,
      effort: agent.effort,
      system: this.texts.clear(systemPrompt({ run, role: node.role, tools, brief, guidance })),
      prompt: this.texts.clear(renderPrompt(sections, question.task)),
      answerSchema: question.answerSchema,
      toolbox,
      prices: run.settings.prices,
      allowanceMicroUsd: job.step.lease?.allowanceMicroUsd ?? 0,
      timeoutMs: job.remainingMs,
      signal,
      onProgress: ({ activity, ...spend }) => job.report(activity, spend),
    });
    Object.assign(job.trace, { usage: result.usage, model: agent.model });
    job.trace.log = await this.texts.put(result.transcript);
    const refused = toolbox.calls.filter((call) => call.refused).length;
    job.guard({ guard: 'tool_rights', examined: { tools: tools.length, calls: toolbox.calls.length, refused } });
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
    return { fault: { outcome: 'stopped', reason: { code, message, detail } } };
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
