import type { DaySpend } from './budgets';
import type { RunEvent } from './events';
import type { OutsideCommand } from './outside-commands';
import type { StepEnding } from './step-result';
import type { AllowanceRequest, StepService, Usage } from './primitives';

/** The last that a worker said about its spend. */
export interface SpendReport {
  usage: Usage;
  largestCallMicroUsd: number;
}

/** By fencing token. */
export type SpendReports = Partial<Record<number, SpendReport>>;

export interface Claim {
  type: 'claim';
  step: number;
  service: StepService;
  worker: string;
  day: DaySpend;
  /** Set while another run has met the limit of this run's executor. */
  providerPausedUntilMs?: number;
}

export interface Reserve {
  type: 'reserve';
  token: number;
  service: StepService;
  request: AllowanceRequest;
  /** The day without this step. What steps in flight are known to have spent counts as spent. */
  others: DaySpend;
}

export type Command =
  | Exclude<OutsideCommand, { type: 'cancel' }>
  | Claim
  | Reserve
  | { type: 'end'; token: number; service: StepService; ending: StepEnding }
  | { type: 'lose'; token: number; lastReport?: SpendReport }
  | { type: 'giveUp'; step: number }
  | { type: 'resume' }
  | { type: 'cancel'; lastReports?: SpendReports };

export interface Refusal {
  code: 'unknown_run' | 'stale' | 'later' | 'wrong_state';
  message: string;
}

export type Decision = { events: RunEvent[] } | { refusal: Refusal };
