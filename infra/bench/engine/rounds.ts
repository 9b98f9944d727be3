import { STANDBY_MS } from '@andon/protocol';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, until } from '../../fleet/harness';
import { runIdOf, STEP_SERVICES } from '../../fleet/sample-run';
import type { Side } from './sides';
import type { Mark } from './stopwatch';

const RUN_TIMEOUT_MS = 120_000;
const LATER_STEPS = STEP_SERVICES.map((_, index) => index + 1).slice(1);
/** No slot is kept idle after the pause, except for a service's second step in the same run. */
const IDLE = {
  pauseMs: STANDBY_MS + 20,
  steps: LATER_STEPS.filter(
    (step) => STEP_SERVICES.findIndex((service) => service === STEP_SERVICES[step - 1]) === step - 1,
  ),
};
let runsSoFar = 0;

/** To each of `steps` from the one before. Throws unless every step of every run was performed exactly once. */
function handOffsOf(runIds: string[], marks: Mark[], steps: number[]): number[] {
  const times = new Map(marks.map(([runId, step, atMs]) => [`${runId} ${step}`, atMs]));
  const handOffsMs = runIds.flatMap((runId) =>
    steps.map((step) => Number(times.get(`${runId} ${step}`)) - Number(times.get(`${runId} ${step - 1}`))),
  );
  if (marks.length === runIds.length * STEP_SERVICES.length && handOffsMs.every((ms) => ms > 0)) return handOffsMs;
  throw new Error(`${runIds.length} runs performed ${marks.length} steps.`);
}

/** Keeps `atOnce` runs in flight for a while. The clock stops when the last is stored as finished. */
export async function drive(
  side: Side,
  seconds: number,
  atOnce: number,
  { pauseMs = 0, steps = LATER_STEPS } = {},
): Promise<{ runsPerSecond: number; handOffMs: number }> {
  const finished = new EventEmitter().setMaxListeners(0);
  const hear = ({ lastStepOf }: { lastStepOf?: string }): unknown => lastStepOf && finished.emit(lastStepOf);
  for (const { child } of side.workers) child.on('message', hear);

  const runIds: string[] = [];
  const startMs = performance.now();
  const lane = async (): Promise<void> => {
    while (performance.now() - startMs < seconds * 1000) {
      if (pauseMs) await sleep(pauseMs);
      const runId = runIdOf(`bench ${runsSoFar++}`);
      runIds.push(runId);
      await Promise.all([once(finished, runId, { signal: AbortSignal.timeout(RUN_TIMEOUT_MS) }), side.submit(runId)]);
    }
  };
  await Promise.all(Array.from({ length: atOnce }, lane));
  await until('the runs are stored', () => side.settled(runIds), RUN_TIMEOUT_MS, 10);
  const runsPerSecond = (runIds.length / (performance.now() - startMs)) * 1000;

  const reports = side.workers.map(async ({ child }) => {
    child.off('message', hear).send('report');
    return ((await once(child, 'message')) as [{ marks: Mark[] }])[0].marks;
  });
  return { runsPerSecond, handOffMs: median(handOffsOf(runIds, (await Promise.all(reports)).flat(), steps)) };
}

/** With one run in flight: when each follows the last at once, and when every step takes a pointer and a claim. */
export const timeHandOffs = async (
  side: Side,
  seconds: number,
): Promise<Record<'handOffMs' | 'idleHandOffMs', number>> => ({
  handOffMs: (await drive(side, seconds, 1)).handOffMs,
  idleHandOffMs: (await drive(side, seconds, 1, IDLE)).handOffMs,
});

/** Lets two sides take turns, in an order that flips each round, and gives each side's results. */
export async function alternate<S extends Side, T>(
  sides: [S, S],
  rounds: number,
  measure: (side: S) => Promise<T>,
): Promise<[T[], T[]]> {
  const results: [T[], T[]] = [[], []];
  for (let round = 0; round < rounds; round += 1) {
    for (const index of round % 2 ? ([1, 0] as const) : ([0, 1] as const)) {
      sides[index].setActive?.(true);
      results[index].push(await measure(sides[index]));
      sides[index].setActive?.(false);
    }
  }
  return results;
}

/** The median of each figure. */
export function typical<Name extends string>(results: Record<Name, number>[]): Record<Name, number> {
  const names = Object.keys(results[0] ?? {}) as Name[];
  const medians = names.map((name) => [name, median(results.map((result) => result[name]))]);
  return Object.fromEntries(medians) as Record<Name, number>;
}
