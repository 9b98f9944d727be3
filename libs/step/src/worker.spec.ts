import { log } from '@andon/bus';
import { subjects } from '@andon/protocol';
import { NO_USAGE } from '@andon/run';
import { Secrets } from '@andon/secrets';
import { eventually } from '@andon/testing';
import { setTimeout as sleep } from 'node:timers/promises';
import { runIdOf } from '../../../infra/fleet/sample-run';
import { DrivenRun } from '../../run/test/driven-run';
import { Worker } from './worker';

// The faults below are logged, as they should be.
log.level = 'silent';

const usage = { ...NO_USAGE, costMicroUsd: 7 };

function runOf(name: number) {
  const driven = new DrivenRun(undefined, undefined, undefined, { id: runIdOf(name) });
  driven.claim();
  return driven.run;
}

/** A worker that has taken one step, before an engine that answers results with `onResult`. */
function workOn(result: object, onResult: (message) => object, unlisted: object[] = []) {
  const [endings, standbys, cacheUses] = [[], [], []];
  async function ask(subject: string, message) {
    if (subject === subjects.claims('verifier')) return { run: runOf(1) };
    if (subject === subjects.heartbeats('verifier')) return { revoked: [], unlisted };
    endings.push({ runId: message.runId, token: message.token, ...message.ending });
    standbys.push(Boolean(message.standby));
    return onResult(message);
  }
  const handler = { perform: async () => result } as never;
  const cacheUse = { during: (work) => work().finally(() => cacheUses.push(endings.length)) } as never;
  const worker = new Worker(
    'verifier',
    handler,
    { ask, mostBytes: 2000 } as never,
    new Secrets([]),
    { putReport: async () => undefined } as never,
    cacheUse,
  );
  const taken = worker.take({ runId: runIdOf(1), step: 1 }, { ack() {}, nak() {} });
  return { worker, taken, endings, standbys, cacheUses };
}

const PASSED = { outcome: 'passed', usage };
const secondAfterFirst = ({ runId }) => (runId === runIdOf(1) ? { next: runOf(2) } : {});

it('performs the step that comes with the answer to its result, and frees the cache between the two', async () => {
  const { taken, endings, cacheUses } = workOn(PASSED, secondAfterFirst);
  await taken;
  expect(endings.map(({ runId, kind }) => [runId, kind])).toEqual([1, 2].map((name) => [runIdOf(name), 'finished']));
  expect(cacheUses).toEqual([0, 1]);
});

it('does not take a lease that is on its way with such an answer for one that it never heard of', async () => {
  let answer;
  const held = new Promise((resolve) => (answer = resolve));
  const { worker, taken, endings } = workOn(PASSED, ({ runId }) => (runId === runIdOf(1) ? held : sleep(50, {})), [
    { runId: runIdOf(2), token: 1 },
  ]);
  await eventually(() => endings.length > 0);
  worker.onApplicationBootstrap();
  await sleep(50);
  answer({ next: runOf(2) });
  await taken;
  expect(endings.map(({ kind }) => kind)).toEqual(['finished', 'finished']);
  await worker.onModuleDestroy();
});

it('does not stand by once it drains', async () => {
  const { worker, standbys } = workOn(PASSED, () => ({}));
  worker.allowGrace(10_000);
  await worker.onModuleDestroy();
  expect(standbys).toEqual([false]);
});

it.each([
  ['threw', { outcome: 'unheard of' }, 'released'],
  ['was stopped', { outcome: 'stopped', reason: { code: 'sandbox_unavailable', message: 'No bwrap.' } }, 'finished'],
])('does not stand by after a step that %s', async (_, result, kind) => {
  const { taken, endings, standbys } = workOn(result, () => ({}));
  await taken;
  expect([endings[0].kind, standbys]).toEqual([kind, [false]]);
});

it('stands by only with the first offer of a result, since each could be granted a lease', async () => {
  const { taken, standbys } = workOn(PASSED, ({ standby }) => (standby ? Promise.reject(new Error('Away')) : {}));
  await taken;
  expect(standbys).toEqual([true, false]);
});

it('stops the run, with its spend, in place of a result that the bus cannot carry', async () => {
  const { taken, endings } = workOn({ outcome: 'passed', usage, planned: Array(500).fill('src/a.js') }, () => ({}));
  await taken;
  const reason = { code: 'environment_fault', message: expect.stringContaining('max_payload') };
  expect(endings).toMatchObject([{ result: { outcome: 'stopped', usage, reason } }]);
});

it('hands back a lease that it never heard of, but not one whose result reached no engine', async () => {
  const leases = [1, 2].map((token) => ({ runId: runIdOf(1), token }));
  // A TypeError is not offered again, which spares the test the wait.
  const { worker, taken, endings } = workOn(PASSED, () => Promise.reject(new TypeError('Away')), leases);
  await expect(taken).rejects.toThrow('Away');
  await worker.onModuleDestroy();
  expect(endings.map(({ token, kind }) => `${token} ${kind}`)).toEqual(['1 finished', '2 released']);
});
