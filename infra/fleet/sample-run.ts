import {
  stepHolding,
  type Run,
  type RunRequest,
  type RunSettings,
  type Step,
  type StepResult,
  type StepService,
} from '@andon/run';
import { configSchema, projectFileSchema } from '@andon/settings';
import type { Graph } from '@andon/workflow';
import { hash as digest } from 'node:crypto';

// A run of eight steps that needs no repository and no model, and what a correct worker says of each.

export const hashOf = (seed: string | number): string => digest('sha256', String(seed));
export const runIdOf = (seed: string | number): string => `run-${hashOf(seed).slice(0, 10)}`;

/** In the order of the steps. The first is `prepare`. */
export const STEP_SERVICES: StepService[] = [
  'verifier',
  'triage',
  'planner',
  'coder',
  'verifier',
  'reviewer',
  'gate',
  'delivery',
];

const graph: Graph = {
  start: 'triage',
  nodes: [
    { id: 'triage', kind: 'agent', role: 'TRIAGE', next: 'plan' },
    { id: 'plan', kind: 'agent', role: 'SPEC', next: 'code' },
    { id: 'code', kind: 'agent', role: 'IMPLEMENT', next: 'verify' },
    { id: 'verify', kind: 'verify', onPass: 'security', onFail: 'retry' },
    { id: 'security', kind: 'agent', role: 'SECURITY', next: 'gate', onChangesRequested: 'retry' },
    { id: 'gate', kind: 'gate', role: 'FOREMAN', onPass: 'deliver', onFail: 'retry', onNeedsHuman: 'needs_human' },
    { id: 'retry', kind: 'retry', maxRetries: 2, next: 'code', exhausted: 'needs_human' },
    { id: 'deliver', kind: 'deliver' },
  ],
};

/** The same run with three reviews side by side. */
export const THREE_REVIEWS: RunRequest['workflow'] = {
  name: 'three-reviews',
  graph: {
    ...graph,
    nodes: [
      ...graph.nodes.map((node) => (node.id === 'security' ? { ...node, next: 'review' } : node)),
      { id: 'review', kind: 'agent', role: 'REVIEW', next: 'custom', onChangesRequested: 'retry' },
      { id: 'custom', kind: 'agent', role: 'CUSTOM', next: 'gate', onChangesRequested: 'retry' },
    ],
  },
};

export function settingsWith(limits = {}): RunSettings {
  const config = configSchema.parse({ limits });
  const names = graph.nodes.filter((node) => 'role' in node).map(({ id }) => id);
  return {
    executor: 'anthropic',
    prices: {},
    limits: config.limits,
    sandbox: config.sandbox,
    project: projectFileSchema.parse({}),
    allowProtected: [],
    agents: Object.fromEntries(names.map((name) => [name, { name, model: 'claude-sonnet-5-6', brief: hashOf(name) }])),
  };
}

export const TICKET = 'Do nothing, eight times.';
const source = {
  location: '/shop',
  key: hashOf('shop'),
  baseCommit: hashOf('base').slice(0, 40),
  bundles: [hashOf('bundle')],
};

export function requestOf(id: string, settings: RunSettings, project: string | null = null): RunRequest {
  const workflow = { name: 'eight-steps', graph };
  return { id, ticket: hashOf(TICKET), ref: null, project, source, branch: `andon/${id}`, workflow, settings };
}

const checks = [{ command: 'npm test', exitCode: 0, durationMs: 1 }];

/** For the step that was claimed last. `prepare` brings the base's checks, so they need no step of their own. */
export function passOf(run: Run): StepResult {
  const { node, service } = stepHolding(run, run.token) as Step;
  if (node === 'prepare') return { outcome: 'passed', commands: { setup: [], verify: ['npm test'] }, checks };
  if (service === 'coder') {
    const hash = hashOf(`${run.id} ${run.token}`);
    const commit = hash.slice(0, 40);
    const change = { commit, tree: commit, bundle: hash, diff: hash, files: ['src/a.js'], refused: false };
    return { outcome: 'passed', change };
  }
  return { outcome: 'passed', commit: run.change?.commit, checks: service === 'verifier' ? checks : undefined };
}
