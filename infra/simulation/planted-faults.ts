import { readFileSync } from 'node:fs';

const ENGINE = 'services/engine/src';

/** Each is one edit to the real source, and the promise under which the simulation must catch it. */
export const PLANTED = {
  'ready-unjudged': {
    promise: 'P1',
    file: 'libs/run/src/decide.ts',
    from: "decision.emit('run.cancelled', {})",
    to: "decision.emit(...(run.change ? ['run.readied', { commit: run.change.commit }] : ['run.cancelled', {}]))",
  },
  'no-escalation': {
    promise: 'P2',
    file: 'libs/run/src/conclude.ts',
    from: 'decision.stop(step.escalation, step.then ?? step.node)',
    to: "enter(decision, 'gate')",
  },
  'blind-to-spend': {
    promise: 'P5',
    file: `${ENGINE}/follower.ts`,
    from: 'this.activeRuns.charge(spendOf(events));',
    to: '',
  },
  'blind-to-others': {
    promise: 'P5',
    file: 'libs/run/src/allowances.ts',
    from: ' - others.reservedMicroUsd',
    to: '',
  },
  'no-ordinal': {
    promise: 'P5',
    file: 'libs/run/src/allowances.ts',
    from: 'ordinal !== (lease.lastRequest?.ordinal ?? 0) + 1',
    to: 'false',
  },
  'no-undo': { promise: 'P6', file: `${ENGINE}/run-log.ts`, from: 'attempt.batch?.undo();', to: '' },
  'no-fencing': {
    promise: 'P7',
    file: 'libs/run/src/decide.ts',
    from: 'step?.lease?.token !== command.token || step.service !== command.service)',
    to: '!step?.lease || step.service !== command.service)',
  },
  'early-grant': {
    promise: 'P7',
    file: `${ENGINE}/idle-slots.ts`,
    from: 'grants.set(idle, run)',
    to: 'idle.answer(run)',
  },
  'no-reissue': { promise: 'P7', file: `${ENGINE}/sweeper.ts`, from: 'await this.reissue(waiting);', to: '' },
};

export const planting = ({ file, from, to }) => ({
  name: 'planting',
  setup(bundler) {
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
