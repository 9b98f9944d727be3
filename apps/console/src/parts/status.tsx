import type { RunView, StepView } from '@andon/protocol';
import type { ReactNode } from 'react';
import { sentence } from './units';

export type Tone = 'good' | 'bad' | 'call' | 'busy' | 'idle';

const STATUSES: Record<RunView['status'], Tone> = {
  queued: 'idle',
  running: 'busy',
  paused: 'idle',
  needs_human: 'call',
  ready: 'good',
  delivered: 'good',
  failed: 'bad',
  cancelled: 'idle',
};

export const statusLabel = (status: string): string => (status === 'needs_human' ? 'Needs a person' : sentence(status));

export function toneOf({ outcome }: StepView): Tone {
  if (outcome === null) return 'busy';
  if (outcome === 'passed') return 'good';
  if (outcome === 'failed') return 'bad';
  return outcome === 'skipped' || outcome === 'cancelled' ? 'idle' : 'call';
}

export const outcomeOf = (step: StepView): string => step.outcome ?? (step.startedAt ? 'running' : 'waiting');

/** A verdict on an earlier change says nothing of this one. */
export const isOutdated = ({ steps }: RunView, step: StepView): boolean =>
  ['verifier', 'reviewer', 'gate'].includes(step.service) &&
  !/^prepare(:|$)/.test(step.node) &&
  steps.indexOf(step) < steps.findLastIndex(({ service }) => service === 'coder');

// Each tone has its own shape, for those who cannot tell the colours apart.
export const SHAPES: Record<Tone, string> = {
  good: 'M3.5 8.5l3 3 6-7',
  bad: 'M4.5 4.5l7 7m0-7l-7 7',
  call: 'M8 3v6m0 3.5v.01',
  busy: 'M8 3a5 5 0 1 0 5 5',
  idle: 'M4.5 8h7',
};

export const Mark = ({ tone }: { tone: Tone }): ReactNode => (
  <svg className={`mark ${tone}`} viewBox="0 0 16 16" aria-hidden="true">
    <path d={SHAPES[tone]} />
  </svg>
);

export const Badge = ({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode => (
  <span className={`badge ${tone}`}>
    <Mark tone={tone} />
    {children}
  </span>
);

export const Status = ({ status }: { status: RunView['status'] }): ReactNode => (
  <Badge tone={STATUSES[status]}>{statusLabel(status)}</Badge>
);
