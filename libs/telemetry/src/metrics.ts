import { stepServiceSchema, type StepService } from '@andon/run';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';

/** What this process has done. */
export const processMetrics = new Registry();
const registers = [processMetrics];

export const stepsEnded = new Counter({
  name: 'andon_steps_total',
  help: 'Steps that this process ended, by outcome or by the cause for handing them back. An engine counts those that were lost.',
  labelNames: ['service', 'outcome'],
  registers,
});

export const stepSeconds = new Histogram({
  name: 'andon_step_duration_seconds',
  help: 'How long this process worked on a step.',
  labelNames: ['service'],
  buckets: [0.1, 0.5, 2, 10, 30, 60, 120, 300, 600, 1800],
  registers,
});

export const stepCostUsd = new Counter({
  name: 'andon_step_cost_usd_total',
  help: 'What the steps of this process spent on models.',
  labelNames: ['service'],
  registers,
});

export const cacheBytes = new Gauge({
  name: 'andon_cache_bytes',
  help: 'What the cache on this host held after its last sweep, and its bound.',
  labelNames: ['kind'],
  registers,
});

/** A series that starts at 1 hides its first step from `increase`. */
export function zeroStepMetrics(service: StepService): void {
  for (const outcome of ['passed', 'failed', 'stopped', 'crashed']) stepsEnded.inc({ service, outcome }, 0);
  stepCostUsd.inc({ service }, 0);
  stepSeconds.zero({ service });
}

export function zeroEngineMetrics(): void {
  for (const service of stepServiceSchema.options) stepsEnded.inc({ service, outcome: 'lost' }, 0);
}
