// How quickly the console's pages show with 10,000 runs, a million events and a 5,000-line diff. `--keep` leaves them up.
import { once } from 'node:events';
import { availableParallelism, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import which from 'which';
import { addHistory } from './history';
import { openInstallation } from './installation';

const { values } = parseArgs({ options: { runs: { type: 'string', default: '10000' }, keep: { type: 'boolean' } } });
const RUNS = Number(values.runs);
const ROUNDS = 3;
const MAX_RATIO = 3;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

/** The time from the start of a page load until `selector` matches, and the longest that the page ignored input. */
async function load(page, path, selector) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    await page.goto(path, { waitUntil: 'commit' });
    const shown = await page.waitForFunction(
      (css) => globalThis.document.querySelector(css) && performance.now(),
      selector,
    );
    rounds.push({ ms: await shown.jsonValue(), blockedMs: await page.evaluate(() => globalThis.longestTaskMs) });
  }
  return { ms: median(rounds.map(({ ms }) => ms)), blockedMs: median(rounds.map(({ blockedMs }) => blockedMs)) };
}

function watchLongTasks() {
  globalThis.longestTaskMs = 0;
  const note = (list) =>
    (globalThis.longestTaskMs = Math.max(
      globalThis.longestTaskMs,
      ...list.getEntries().map(({ duration }) => duration),
    ));
  new PerformanceObserver(note).observe({ type: 'longtask' });
}

async function measure(page, { large }) {
  const pages = {
    Inbox: ['/', '.waiting .stop'],
    Runs: ['/runs', 'tbody tr'],
    'Search that reads every ticket': ['/runs?q=catalogue', 'tbody tr'],
    Overview: ['/overview?days=91', '.bars'],
    Audit: ['/audit', 'tbody tr'],
    "A run's steps": [`/runs/${large}`, '.step'],
    'Diff, first lines': [`/runs/${large}/diff`, '.diff-line'],
    'Diff, all 5,000 lines': [`/runs/${large}/diff`, '.lines:nth-of-type(25)'],
  };
  const times = {};
  for (const [name, [path, selector]] of Object.entries(pages)) times[name] = await load(page, path, selector);
  return times;
}

function report(few, many, events) {
  console.log(
    `${RUNS} runs, ${events} events, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}, median of ${ROUNDS} page loads`,
  );
  const ratioOf = (name) => many[name].ms / few[name].ms;
  const rowOf = (name) => ({
    '100 runs, ms': Math.round(few[name].ms),
    'all runs, ms': Math.round(many[name].ms),
    ratio: Number(ratioOf(name).toFixed(1)),
    'longest task, ms': Math.round(many[name].blockedMs),
  });
  console.table(Object.fromEntries(Object.keys(many).map((name) => [name, rowOf(name)])));
  const diffRatio = many['Diff, first lines'].ms / many["A run's steps"].ms;
  const holds = Object.keys(many).every((name) => ratioOf(name) <= MAX_RATIO) && diffRatio <= MAX_RATIO;
  console.log(`The diff's first lines take ${diffRatio.toFixed(1)} times as long as the steps.`);
  console.log(holds ? `Every ratio is within ${MAX_RATIO}.` : `A ratio is over ${MAX_RATIO}.`);
  return holds;
}

const installation = await openInstallation();
const browser = await chromium.launch({ executablePath: which.sync('chromium') });
try {
  const page = await browser.newPage({ baseURL: installation.url });
  await page.addInitScript(watchLongTasks);
  await page.goto(await installation.signInLink());
  await addHistory(installation, 0, 100);
  const few = await measure(page, installation);
  await page.goto('about:blank');
  const events = await addHistory(installation, 100, RUNS);
  await installation.untilSigned(events);
  if (!report(few, await measure(page, installation), events)) process.exitCode = 1;
  if (values.keep) {
    await page.close();
    console.log(`Up until Ctrl-C: ${await installation.signInLink()}`);
    await once(process, 'SIGINT');
  }
} finally {
  await browser.close();
  await installation.close();
}
