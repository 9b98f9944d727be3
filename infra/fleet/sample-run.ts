import { configSchema, projectFileSchema } from '@andon/settings';
import { createHash } from 'node:crypto';

// A run of eight steps that needs no repository and no model, and what a sound worker says of each.

export const hashOf = (seed) => createHash('sha256').update(String(seed)).digest('hex');
const commitOf = (seed) => hashOf(seed).slice(0, 40);

export const runIdOf = (number) => `run-${hashOf(number).slice(0, 10)}`;

/** In the order of the steps. The first is `prepare`. */
export const STEP_SERVICES = ['verifier', 'triage', 'planner', 'coder', 'verifier', 'reviewer', 'gate', 'delivery'];

const graph = {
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

export function settingsWith(limits = {}) {
  const config = configSchema.parse({ limits });
  const agent = (name) => [name, { name, model: 'claude-sonnet-5-6', brief: hashOf(name) }];
  return {
    executor: 'anthropic',
    prices: {},
    limits: config.limits,
    sandbox: config.sandbox,
    project: projectFileSchema.parse({}),
    allowProtected: [],
    agents: Object.fromEntries(graph.nodes.filter(({ role }) => role).map(({ id }) => agent(id))),
  };
}

export const TICKET = 'Do nothing, eight times.';
const source = { location: '/shop', key: hashOf('shop'), baseCommit: commitOf('base'), bundles: [hashOf('bundle')] };

export function requestOf(id, settings, project = null) {
  const workflow = { name: 'eight-steps', graph };
  return { id, ticket: hashOf(TICKET), ref: null, project, source, branch: `andon/${id}`, workflow, settings };
}

export function passOf(run) {
  const { node, service } = run.steps.at(-1);
  if (node === 'prepare') return { outcome: 'passed', commands: { setup: [], verify: ['npm test'] } };
  if (service === 'coder') {
    const hash = hashOf(`${run.id} ${run.token}`);
    const commit = hash.slice(0, 40);
    const change = { commit, tree: commit, bundle: hash, diff: hash, files: ['src/a.js'], refused: false };
    return { outcome: 'passed', change };
  }
  const checks = service === 'verifier' ? [{ command: 'npm test', exitCode: 0, durationMs: 1 }] : undefined;
  return { outcome: 'passed', commit: run.change?.commit, checks };
}
