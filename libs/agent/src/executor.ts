import type { AllowanceRequest, Usage } from '@andon/run';
import type { Price } from '@andon/settings';
import type { Effort, Role } from '@andon/workflow';
import type { ZodType } from 'zod';
import type { Toolbox, ToolWorkspace } from './toolbox/tool';

export interface Progress {
  /** Such as "read_file src/a.js". One short line without control characters. */
  activity: string;
  /** Of this agent call so far. */
  usage: Usage;
  /** An upper estimate of the next model call, reported before that call is made. */
  largestCallMicroUsd: number;
}

export interface AgentCall<T> {
  runId: string;
  role: Role;
  model: string;
  effort?: Effort;
  system: string;
  prompt: string;
  answerSchema: ZodType<T>;
  toolbox: Toolbox;
  /** Only for a CLI that runs whole in the sandbox, with its own tools. */
  workspace?: Pick<ToolWorkspace, 'exec'>;
  prices: Record<string, Price>;
  /** The most that this call may spend, as far as is known at its start. */
  allowanceMicroUsd: number;
  /** Asked before each model call, where others share the money. Its answer is the allowance from then on. */
  reserve?: (need: Omit<AllowanceRequest, 'ordinal'>, signal: AbortSignal) => Promise<number>;
  timeoutMs: number;
  /** For a caller whose time is not set by limits.stepMinutes alone. */
  timeoutMessage?: string;
  /** How long the model or its CLI may stay silent. Time spent in tools does not count. */
  idleTimeoutMs?: number;
  maxTurns?: number;
  /** An abort ends the call as `failed`, with what it cost so far. */
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export type Fault =
  | { kind: 'failed' | 'timed_out' | 'unavailable' | 'wrong_model' | 'login_expired' | 'over_budget'; message: string }
  | { kind: 'limited'; message: string; retryAfterMs?: number };

export type Outcome<T> = { kind: 'ok'; answer: T } | Fault;

export type AgentResult<T> = Outcome<T> & {
  usage: Usage;
  turns: number;
  /** Readable text: each tool call, result, refusal and the answer. */
  transcript: string;
};

export interface Executor {
  /** Rejects only when the workspace or the host fails, as when the sandbox cannot start. */
  run<T>(call: AgentCall<T>): Promise<AgentResult<T>>;
}
