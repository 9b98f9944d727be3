import type { Plugin } from 'esbuild';
import { readFileSync } from 'node:fs';

const [RUN, ENGINE] = ['libs/run/src', 'services/engine/src'];

/** One edit to the real source, and the promise under which the simulation must catch it. */
type PlantedFault = [promise: string, file: string, from: string, to: string];

export const PLANTED: Record<string, PlantedFault> = {
  'ready-unjudged': [
    'P1',
    `${RUN}/decide.ts`,
    "decision.emit('run.cancelled', {})",
    "decision.emit(...(run.change ? ['run.readied', { commit: run.change.commit }] : ['run.cancelled', {}]))",
  ],
  'no-wait-for-base': ['P1', `${RUN}/state.ts`, 'open.length > 1', 'false'],
  'first-review-decides': [
    'P1',
    `${RUN}/conclude.ts`,
    "if (openSteps(run).some(({ service }) => service === 'reviewer')) return;",
    '',
  ],
  'no-escalation': [
    'P2',
    `${RUN}/conclude.ts`,
    'decision.stop(step.escalation, step.then ?? step.node)',
    "enter(decision, 'gate')",
  ],
  'blind-to-spend': ['P5', `${ENGINE}/follower.ts`, 'this.activeRuns.charge(spendOf(events));', ''],
  'blind-to-others': ['P5', `${RUN}/allowances.ts`, ' - others.reservedMicroUsd', ''],
  'blind-to-siblings': ['P5', `${RUN}/allowances.ts`, 'left - amountOf(lease)', 'left'],
  'no-ordinal': ['P5', `${RUN}/allowances.ts`, 'ordinal !== (lease.lastRequest?.ordinal ?? 0) + 1', 'false'],
  'no-undo': ['P6', `${ENGINE}/run-log.ts`, 'attempt.batch?.undo();', ''],
  'no-fencing': [
    'P7',
    `${RUN}/decide.ts`,
    "case 'end': {\n      const step = stepHolding(run, command.token);",
    "case 'end': { const step = stepHolding(run, command.token) ?? run.steps.find((each) => each.lease && each.service === command.service);",
  ],
  'early-grant': ['P7', `${ENGINE}/idle-slots.ts`, 'grants.set(idle, run)', 'idle.answer(run)'],
  'no-reissue': ['P7', `${ENGINE}/sweeper.ts`, 'await this.reissue(waiting);', ''],
};

export const planting = ([, file, from, to]: PlantedFault): Plugin => ({
  name: 'planting',
  setup(bundler): void {
    let planted = false;
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      if (!path.endsWith(file)) return undefined;
      const source = readFileSync(path, 'utf8');
      planted = source.includes(from);
      return { contents: source.replace(from, to), loader: 'ts' };
    });
    bundler.onEnd(() => (planted ? undefined : { errors: [{ text: `${file} no longer has: ${from}` }] }));
  },
});
