import { reportOf, type Trial } from '../src/report';

export const trial = (more: Partial<Trial> = {}): Trial => ({
  ...{ case: 'a', about: '', digest: 'd', kind: 'defect', effort: null, repeat: 1, outcome: 'pass', detail: '' },
  ...{ runId: 'run-0000000000', status: 'ready', reason: null, models: [], costUsd: 0.5, costEstimated: false },
  ...{ turns: 1, retries: 0, files: [], findings: [], grades: [], gradingUsd: 0 },
  ...more,
});

export const report = (trials: Trial[]) =>
  reportOf(
    { name: 'r', set: 's', startedAt: '2025-01-01T00:00:00Z', andonVersion: '0', repeats: 1, ceilingUsd: 9 },
    trials,
  );
