import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../fleet/processes.js';
import { runIdOf, STEP_SERVICES } from '../../fleet/sound-steps.js';

const RUN_TIMEOUT_MS = 120_000;
let runsSoFar = 0;

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** From each step of a run to its next. Throws unless every step of every run was performed exactly once. */
function handOffsOf(runIds, marks) {
  const times = new Map(marks.map(([runId, step, atMs]) => [`${runId} ${step}`, atMs]));
  const handOffsMs = runIds.flatMap((runId) =>
    STEP_SERVICES.slice(1).map((_, index) => times.get(`${runId} ${index + 2}`) - times.get(`${runId} ${index + 1}`)),
  );
  if (marks.length === runIds.length * STEP_SERVICES.length && handOffsMs.every((ms) => ms > 0)) return handOffsMs;
  throw new Error(`${runIds.length} runs performed ${marks.length} steps.`);
}

/** Keeps `atOnce` runs in flight for a while. The clock stops when the last is stored as finished. */
export async function drive(side, seconds, atOnce, pauseMs = 0) {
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
  return { runsPerSecond, handOffMs: median(handOffsOf(runIds, (await Promise.all(reports)).flat())) };
}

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
