import { workedMs } from './working-time';

const step = (startMs: number, durationMs: number) => ({ startedAt: new Date(startMs).toISOString(), durationMs });

it('counts steps that ran side by side once, and leaves out waits', () => {
  const steps = [step(20, 5), step(10, 30), step(35, 15), step(1000, 7), { startedAt: null, durationMs: null }];
  expect([workedMs([]), workedMs(steps), workedMs(steps, 22), workedMs(steps, 1000)]).toEqual([0, 47, 12, 40]);
});
