import type { Progress } from '@andon/protocol';
import { nodeOf, stepHolding } from '@andon/run';
import type { GuardRecord, Reason, Run, Step, StepResult, StepTrace } from '@andon/run';
import type { WorkflowNode } from '@andon/workflow';
import type { Environment } from '@andon/workspace';
import type { Allowance } from './allowance';

/** The provider asks for a wait. The step is run again later, and no attempt is spent. */
export interface Limited {
  outcome: 'limited';
  detail: string;
  retryAfterMs?: number;
}

export type Outcome = StepResult | Limited;

/** What one kind of step service does with a step. */
export interface StepHandler {
  perform(job: Job): Promise<Outcome>;
}

export const stopped = (reason: Reason): StepResult => ({ outcome: 'stopped', reason, report: reason.detail });

/** A claimed step, and what it has gathered so far. The worker submits that however the step ends. */
export class Job {
  readonly step: Step;
  readonly node: WorkflowNode | undefined;
  readonly guards: GuardRecord[] = [];
  readonly trace: StepTrace = {};
  progress: Progress = { activity: 'starting' };
  private readonly deadlineMs: number;

  constructor(
    readonly run: Run,
    readonly signal: AbortSignal,
    private readonly onProgress: () => void,
    /** Without it, the lease's allowance is all that the step gets. */
    readonly allowance?: Allowance,
  ) {
    const step = stepHolding(run, run.token);
    if (!step) throw new Error(`${run.id} has no step that was just claimed.`);
    this.step = step;
    this.node = nodeOf(run, step.node);
    this.deadlineMs = Date.now() + run.settings.limits.stepMinutes * 60_000;
  }

  get remainingMs(): number {
    return Math.max(1, Math.round(this.deadlineMs - Date.now()));
  }

  environment(setup = this.run.commands?.setup): Environment {
    if (!setup) throw new Error(`${this.run.id} has not been prepared.`);
    const { project, sandbox } = this.run.settings;
    const { source, branch } = this.run;
    return {
      source,
      branch,
      setup,
      services: project.services,
      env: project.env,
      sandbox,
      timeoutMs: this.remainingMs,
    };
  }

  report(activity: string, spend = this.progress.spend): void {
    this.progress = { activity, spend };
    this.onProgress();
  }

  /** Records what a guard examined, and gives its refusal if it made one. */
  guard(record: GuardRecord | undefined): Reason | undefined {
    if (record) this.guards.push(record);
    return record?.refusal;
  }
}
