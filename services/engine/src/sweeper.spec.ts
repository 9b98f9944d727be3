import { LEASE_MS } from '@andon/protocol';
import { SWEEP_MS, Sweeper } from './sweeper';

/** Sweeps over one run whose worker last beat at `beatMs`, and gives the time at which its lease is taken. */
async function lostAtMs(beatMs: number, isHeard = (_nowMs: number) => true) {
  let nowMs = 0;
  let fired = false;
  const runs = {
    submit: async (operation) =>
      operation.stream ? (fired = true) : operation.apply({ activeRuns: new Map([['run', {}]]) }),
  };
  const sweeper = new Sweeper(runs as never, {
    nowMs: () => nowMs,
    beat: async () => isHeard(nowMs) || Promise.reject(new Error('Unheard')),
    deadlines: async () => [{ id: 'run', token: 1, leaseOver: nowMs > beatMs + LEASE_MS }] as never,
    queued: async () => new Map(),
    resend: async () => undefined,
    onError: () => undefined,
  });
  for (; nowMs < 100_000; nowMs += SWEEP_MS) {
    await sweeper.sweep().catch(() => undefined);
    if (fired) return nowMs;
  }
}

it("takes a dead worker's step with time left to restart it within 15 seconds", async () => {
  expect(await lostAtMs(20_000)).toBe(20_000 + 11_000);
});

it('listens for a whole lease after it was itself cut off', async () => {
  expect(await lostAtMs(20_000, (nowMs) => nowMs < 20_000 || nowMs >= 40_000)).toBe(40_000 + LEASE_MS);
});
