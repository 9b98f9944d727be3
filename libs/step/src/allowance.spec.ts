import { Allowance } from './allowance';

const LEASE = { token: 1, worker: 'w', since: '', allowanceMicroUsd: 4 };
const NEVER = new AbortController().signal;
const need = (neededMicroUsd: number) => ({ spentMicroUsd: 3, neededMicroUsd, canWait: true });
const granting =
  (allowanceMicroUsd: number, more = {}) =>
  (request) => ({
    ...LEASE,
    allowanceMicroUsd,
    lastRequest: { ...request, waiting: false, ...more },
  });

function before(...answers: ((request) => object | undefined)[]) {
  const ordinals = [];
  const allowance = new Allowance(LEASE, 20, {
    ask: async (request) => ordinals.push(request.ordinal) && (answers.shift()(request) as never),
    wait: async (_, signal) => signal.throwIfAborted(),
  });
  return { allowance, ordinals };
}

it("asks only when it lacks money, and not once it has all of the run's", async () => {
  const { allowance, ordinals } = before(granting(20));
  const needs = [4, 19, 25].map((amount) => allowance.cover(need(amount), NEVER));
  expect([await Promise.all(needs), ordinals]).toEqual([[4, 20, 20], [1]]);
});

it('asks on while no engine answers and while others hold the money', async () => {
  const { allowance, ordinals } = before(() => undefined, granting(3, { waiting: true }), granting(7));
  expect([await allowance.cover(need(5), NEVER), ordinals]).toEqual([7, [1, 1, 2]]);
});

it('trusts neither its old allowance nor the answer to a request that it gave up', async () => {
  const stop = new AbortController();
  const { allowance, ordinals } = before(() => void stop.abort(), granting(3, { neededMicroUsd: 9 }), granting(6));
  await expect(allowance.cover(need(9), stop.signal)).rejects.toThrow('aborted');
  expect([await allowance.cover(need(4), NEVER), ordinals]).toEqual([6, [1, 1, 2]]);
});
