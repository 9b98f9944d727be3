import { configSchema, projectFileSchema } from '@andon/settings';
import { BASE_CHECKS, type Graph } from '@andon/workflow';
import {
  decide,
  evolve,
  NO_USAGE,
  unblockedSteps,
  type Command,
  type HiddenText,
  type ReasonCode,
  type Run,
  type RunEvent,
  type RunRequest,
  type RunSettings,
  type StepResult,
} from '../src';

export const STANDARD: Graph = {
  start: 'triage',
  nodes: [
    { id: 'triage', kind: 'agent', role: 'TRIAGE', next: 'plan' },
    { id: 'plan', kind: 'agent', role: 'SPEC', next: 'code' },
    { id: 'code', kind: 'agent', role: 'IMPLEMENT', next: 'verify', onNeedsFiles: 'replan' },
    { id: 'verify', kind: 'verify', onPass: 'security', onFail: 'retry' },
    { id: 'security', kind: 'agent', role: 'SECURITY', next: 'ux', onChangesRequested: 'retry' },
    { id: 'ux', kind: 'agent', role: 'UX', when: 'ui-changed', next: 'gate', onChangesRequested: 'retry' },
    { id: 'gate', kind: 'gate', role: 'FOREMAN', onPass: 'deliver', onFail: 'retry', onNeedsHuman: 'needs_human' },
    { id: 'retry', kind: 'retry', maxRetries: 3, next: 'code', exhausted: 'needs_human' },
    { id: 'replan', kind: 'retry', maxRetries: 1, next: 'plan', exhausted: 'needs_human' },
    { id: 'deliver', kind: 'deliver' },
  ],
};

/** The standard workflow with some nodes' fields changed, and some nodes added. */
export function standardWith(changes: Record<string, object>, start = STANDARD.start): Graph {
  const nodes = Object.fromEntries(STANDARD.nodes.map((node) => [node.id, node]));
  return { start, nodes: Object.keys({ ...nodes, ...changes }).map((id) => ({ ...nodes[id], id, ...changes[id] })) };
}

const diagnose = { kind: 'agent', role: 'DIAGNOSE', next: 'retry', onPlan: 'replan' };
export const DIAGNOSING = standardWith({
  verify: { onFail: 'diagnose' },
  gate: { onFail: 'diagnose', onNeedsHuman: 'diagnose' },
  diagnose,
});

export const hash = (seed: number | string) => String(seed).padStart(64, '0');
export const sha = (seed: number | string) => String(seed).padStart(40, '0');
export const costing = (costMicroUsd: number) => ({ ...NO_USAGE, costMicroUsd });
export const changeNumber = (n: number, files = ['src/a.js'], refused = false) => ({
  commit: sha(n),
  tree: sha(`e${n}`),
  bundle: hash(n),
  diff: hash(n),
  files,
  refused,
});
export const PASSING_CHECK = { command: 'npm test', exitCode: 0, durationMs: 1 };
export const START_MS = Date.UTC(2027, 0, 1);

export function settingsWith(limits: object = {}, project: object = {}): RunSettings {
  const config = configSchema.parse({ limits });
  return {
    executor: 'anthropic',
    prices: {},
    limits: config.limits,
    sandbox: config.sandbox,
    project: projectFileSchema.parse(project),
    allowProtected: [],
    agents: {},
  };
}

/** A run that a test moves with commands, as the engine and correct workers would. */
export class DrivenRun {
  run!: Run;
  events: RunEvent[] = [];
  nowMs = START_MS;
  private chosen?: string;

  constructor(settings = settingsWith(), graph = STANDARD, removed?: HiddenText, more: Partial<RunRequest> = {}) {
    const source = { location: '/shop', key: hash('a'), baseCommit: sha('b'), bundles: [hash('c')] };
    const names = { id: 'run-0000000001', ticket: hash('d'), ref: null, project: null, branch: 'andon/run-0000000001' };
    this.send({
      type: 'request',
      request: { ...names, source, workflow: { name: 'test', graph }, settings, ...more },
      removed,
    });
  }

  /** The step that the test works on: the one named with `at` while it is open, or else the workflow's first. */
  get step() {
    const open = unblockedSteps(this.run);
    return open.find(({ node }) => node === this.chosen) ?? open.find(({ node }) => node !== BASE_CHECKS) ?? open[0];
  }

  private get target() {
    const { step, service, lease } = this.step ?? this.run.steps.at(-1)!;
    return { step, service, token: lease?.token ?? this.run.token };
  }

  at(node?: string) {
    this.chosen = node;
    return this;
  }

  /** Gives the refusal, or else the types of the new events. */
  send(command: Command) {
    const decision = decide(this.run, command, this.nowMs);
    if ('refusal' in decision) return decision.refusal;
    this.events.push(...decision.events);
    this.run = decision.events.reduce(evolve, this.run);
    return decision.events.map((event) => event.type);
  }

  claim(more: Partial<Extract<Command, { type: 'claim' }>> = {}) {
    const { step, service } = this.target;
    return this.send({
      type: 'claim',
      step,
      service,
      worker: 'w',
      day: { spentMicroUsd: 0, reservedMicroUsd: 0 },
      ...more,
    });
  }

  /** Asks for a larger allowance, in dollars. `daySpent` and `held` are the other steps'. */
  reserve({ spent, needed, daySpent = 0, held = 0, ...asked }, more = {}) {
    const ordinal = (this.step?.lease?.lastRequest?.ordinal ?? 0) + 1;
    return this.send({
      type: 'reserve',
      token: this.target.token,
      service: this.target.service,
      request: { ordinal, spentMicroUsd: spent * 1e6, neededMicroUsd: needed * 1e6, canWait: true, ...asked },
      others: { spentMicroUsd: daySpent * 1e6, reservedMicroUsd: held * 1e6 },
      ...more,
    });
  }

  end(ending: Extract<Command, { type: 'end' }>['ending']) {
    if (!this.step?.lease) this.claim();
    return this.send({ type: 'end', token: this.target.token, service: this.target.service, ending });
  }

  /** Ends the open step as a correct worker would pass it, with `result` on top. `prepare` brings the base's checks. */
  finish(result: Partial<StepResult> = {}) {
    const { node, service, step } = this.step!;
    const sound: Partial<StepResult> =
      node === 'prepare'
        ? { commands: { setup: [], verify: ['npm test'] }, checks: [PASSING_CHECK] }
        : service === 'coder'
          ? { change: changeNumber(step) }
          : {
              commit: node === BASE_CHECKS ? undefined : this.run.change?.commit,
              checks: service === 'verifier' ? [PASSING_CHECK] : undefined,
            };
    return this.end({
      kind: 'finished',
      guards: [],
      result: { outcome: 'passed', report: hash(step), ...sound, ...result },
    });
  }

  /** Passes steps until the open one is `node`, or the run ends. */
  passTo(node?: string) {
    for (let turn = 0; this.step && this.step.node !== node; turn++) {
      if (turn > 100) throw new Error('The run does not move on.');
      this.finish();
    }
    return this;
  }

  halt(code: ReasonCode, more: object = {}) {
    const reason = { code, message: 'Stopped.', ...more };
    this.end({ kind: 'finished', guards: [], result: { outcome: 'stopped', reason } });
    return this;
  }

  dataOf(type: RunEvent['type']) {
    return this.events.filter((event) => event.type === type).map((event) => event.data);
  }

  get trail() {
    return this.run.steps.map((step) => `${step.node}#${step.attempt} ${step.outcome ?? 'open'}`);
  }

  get stop() {
    return [this.run.status, this.run.stop?.reason.code, this.run.stop?.resumeAt];
  }
}
