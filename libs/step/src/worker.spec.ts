import { subjects } from '@andon/protocol';
import { decide, fold, NO_USAGE } from '@andon/run';
import { Secrets } from '@andon/secrets';
import { requestOf, runIdOf, settingsWith } from '../../../infra/fleet/sound-steps.js';
import { Worker } from './worker';

const usage = { ...NO_USAGE, costMicroUsd: 7 };

/** A worker that has taken one step, before an engine that answers results with `onResult`. */
function workOn(result: object, onResult: () => object, unlisted: object[] = []) {
  const request = requestOf(runIdOf(1), settingsWith());
  const run = { ...fold((decide(undefined, { type: 'request', request }, 0) as any).events), token: 1 };
  const endings = [];
  async function ask(subject: string, message) {
    if (subject === subjects.claims('verifier')) return { run };
    if (subject === subjects.heartbeats('verifier')) return { revoked: [], unlisted };
    endings.push({ token: message.token, ...message.ending });
    return onResult();
  }
  const [handler, bus] = [{ perform: async () => result }, { ask, mostBytes: 2000 }];
  const worker = new Worker('verifier', handler as never, bus as never, new Secrets([]), undefined);
  const taken = worker.take({ runId: run.id, step: 1 }, { ack() {}, nak() {} });
  return { worker, taken, endings };
}

it('stops the run, with its spend, in place of a result that the bus cannot carry', async () => {
  const { taken, endings } = workOn({ outcome: 'passed', usage, planned: Array(500).fill('src/a.js') }, () => ({}));
  await taken;
  const reason = { code: 'environment_fault', message: expect.stringContaining('max_payload') };
  expect(endings).toMatchObject([{ result: { outcome: 'stopped', usage, reason } }]);
});

it('hands back a lease that it never heard of, but not one whose result reached no engine', async () => {
  const leases = [1, 2].map((token) => ({ runId: runIdOf(1), token }));
  // A TypeError is not offered again, which spares the test the wait.
  const { worker, taken, endings } = workOn(
    { outcome: 'passed', usage },
    () => Promise.reject(new TypeError('Away')),
    leases,
  );
  await expect(taken).rejects.toThrow('Away');
  await worker.onModuleDestroy();
  expect(endings.map(({ token, kind }) => `${token} ${kind}`)).toEqual(['1 finished', '2 released']);
});
