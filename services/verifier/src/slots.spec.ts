import { Slots } from './slots';

/** How many of five runs, of one step or of one each, start while none ends. */
async function started({ cores = 2, gigabytes = 64, isIdle = false, isOneStep = true }) {
  const ending = new AbortController();
  let [looks, count] = [0, 0];
  const slots = new Slots({
    cores,
    freeBytes: () => gigabytes * 2 ** 30,
    idleMs() {
      if (++looks > 30 || count === 5) ending.abort();
      return isIdle ? looks * 1e6 : 0;
    },
  });
  const step = {};
  const work = () =>
    new Promise((resolve) => {
      ending.signal.addEventListener('abort', resolve);
      if (++count === 5) ending.abort();
    });
  await Promise.allSettled(Array.from({ length: 5 }, () => slots.use(isOneStep ? step : {}, ending.signal, work)));
  return count;
}

it.each([
  [3, 'on busy cores', {}],
  [5, 'on idle cores', { isIdle: true }],
  [1, 'without memory', { gigabytes: 1, isIdle: true }],
  [5, 'of different steps, even without memory', { gigabytes: 0, isOneStep: false }],
])('starts %i runs %s', async (count, _, machine) => {
  expect(await started(machine)).toBe(count);
});
