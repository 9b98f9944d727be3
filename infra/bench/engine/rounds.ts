import { STANDBY_MS } from '@andon/protocol';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../fleet/processes';
import { runIdOf, STEP_SERVICES } from '../../fleet/sample-run';

const RUN_TIMEOUT_MS = 120_000;
const LATER_STEPS = STEP_SERVICES.map((_, index) => index + 1).slice(1);
/** No slot stands by after the pause, except for a service's second step in the same run. */
const IDLE = {
  pauseMs: STANDBY_MS + 20,
  steps: LATER_STEPS.filter((step) => STEP_SERVICES.indexOf(STEP_SERVICES[step - 1]) === step - 1),
};
let runsSoFar = 0;

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** To each of `steps` from the one before. Throws unless every step of every run was performed exactly once. */
function handOffsOf(runIds, marks, steps) {
  const times = new Map(marks.map(([runId, step, atMs]) => [`${runId} ${step}`, atMs]));
  const handOffsMs = runIds.flatMap((runId) =>
    steps.map((step) => times.get(`${runId} ${step}`) - times.get(`${runId} ${step - 1}`)),
  );
  if (marks.length === runIds.length * STEP_SERVICES.length && handOffsMs.every((ms) => ms > 0)) return handOffsMs;
  throw new Error(`${runIds.length} runs performed ${marks.length} steps.`);
}

/** Keeps `atOnce` runs in flight for a while. The clock stops when the last is stored as finished. */
export async function drive(side, seconds, atOnce, { pauseMs = 0, steps = LATER_STEPS } = {}) {
  const news = new EventEmitter().setMaxListeners(0);
  const hear = ({ lastStepOf }) => lastStepOf && news.emit(lastStepOf);
  for (const { child } of side.workers) child.on('message', hear);

  const runIds = [];
  const startMs = performance.now();
  const lane = async () => {
    while (performance.now() - startMs < seconds * 1000) {
      if (pauseMs) await sleep(pauseMs);
      const runId = runIdOf(`bench ${runsSoFar++}`);
      runIds.push(runId);
      await Promise.all([once(news, runId, { signal: AbortSignal.timeout(RUN_TIMEOUT_MS) }), side.submit(runId)]);
    }
  };
  await Promise.all(Array.from({ length: atOnce }, lane));
  await until('the runs are stored', () => side.settled(runIds), RUN_TIMEOUT_MS, 10);
  const runsPerSecond = (runIds.length / (performance.now() - startMs)) * 1000;

  const reports = side.workers.map(async ({ child }) => {
    child.off('message', hear).send('report');
    return (await once(child, 'message'))[0].marks;
  });
  return { runsPerSecond, handOffMs: median(handOffsOf(runIds, (await Promise.all(reports)).flat(), steps)) };
}

/** With one run in flight: when each follows the last at once, and when every step takes a pointer and a claim. */
export const timeHandOffs = async (side, seconds) => ({
  handOffMs: (await drive(side, seconds, 1)).handOffMs,
  idleHandOffMs: (await drive(side, seconds, 1, IDLE)).handOffMs,
});

/** Lets the sides take turns, in an order that flips each round, and gives each side's results. */
export async function alternate(sides, rounds, measure) {
  const results = sides.map(() => []);
  for (let round = 0; round < rounds; round += 1) {
    for (const side of round % 2 ? sides.toReversed() : sides) {
      side.wake?.();
      results[sides.indexOf(side)].push(await measure(side));
      side.rest?.();
    }
  }
  return results;
}

/** The median of each figure. */
export const typical = (results) =>
  Object.fromEntries(Object.keys(results[0]).map((name) => [name, median(results.map((result) => result[name]))]));
