// How quickly the console's pages show with 10,000 runs, a million events and a 5,000-line diff. `--keep` leaves them up.
import { Api } from '@andon/client';
import { createSite } from '@andon/testing';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { chromium, type Page } from 'playwright-core';
import which from 'which';
import { describeMachine, median, until, wholeNumber, withScratch } from '../../fleet/harness';
import { withDatabaseOf } from '../instant-site';
import { addHistory } from './history';
import { playTemplates } from './templates';

const { values } = parseArgs({ options: { runs: { type: 'string', default: '10000' }, keep: { type: 'boolean' } } });
const RUNS = wholeNumber('--runs', values.runs);
const FEW_RUNS = 100;
const ROUNDS = 3;
const MAX_RATIO = 3;

const WATCH_LONG_TASKS = `
  window.longestTaskMs = 0;
  new PerformanceObserver((list) => {
    longestTaskMs = Math.max(longestTaskMs, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: 'longtask' });`;

/** For each page, the time until its selector matches, and the longest that it ignored input. */
async function measure(page: Page, runId: string): Promise<{ name: string; ms: number; blockedMs: number }[]> {
  const pages: [name: string, path: string, selector: string][] = [
    ['Inbox', '/', '.waiting .stop'],
    ['Runs', '/runs', 'tbody tr'],
    ['Search that reads every ticket', '/runs?q=catalogue', 'tbody tr'],
    ['Overview', '/overview?days=91', '.bars'],
    ['Audit', '/audit', 'tbody tr'],
    ["A run's steps", `/runs/${runId}`, '.step'],
    ['Diff, first lines', `/runs/${runId}/diff`, '.diff-line'],
    ['Diff, all 5,000 lines', `/runs/${runId}/diff`, '.lines:nth-of-type(25)'],
  ];
  const times = [];
  for (const [name, path, selector] of pages) {
    const [shownMs, blockedMs]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round += 1) {
      await page.goto(path, { waitUntil: 'commit' });
      // A function, since the console's policy allows no string to be evaluated while waiting.
      const shown = await page.waitForFunction((css) => document.querySelector(css) && performance.now(), selector);
      shownMs.push(Number(await shown.jsonValue()));
      blockedMs.push(await page.evaluate<number>('longestTaskMs'));
    }
    times.push({ name, ms: Math.round(median(shownMs)), blockedMs: Math.round(median(blockedMs)) });
  }
  await page.goto('about:blank');
  return times;
}
declare const document: { querySelector(css: string): unknown };

await withScratch(async (scratch) => {
  const site = await createSite();
  scratch.use({ stop: site.close });
  const templates = await playTemplates(site);
  const { url, token } = await site.json<{ url: string; token: string }>('status');
  const api = new Api(url, token);
  const browser = await chromium.launch({ executablePath: which.sync('chromium') });
  scratch.use({ stop: () => browser.close() });
  const page = await browser.newPage({ baseURL: url });
  await page.addInitScript(WATCH_LONG_TASKS);
  await page.goto((await api.signInLink()).url);

  await withDatabaseOf(site, (database) => addHistory(database, templates, 0, FEW_RUNS));
  const few = await measure(page, templates.large);
  const events = await withDatabaseOf(site, (database) => addHistory(database, templates, FEW_RUNS, RUNS));
  // A real history is signed as it grows, and not while its pages load.
  const signed = async (): Promise<number> =>
    (await site.json<{ signedEvents: number }>('audit', 'status')).signedEvents;
  await until('the log is signed', async () => (await signed()) >= events, 900_000, 2000);
  const many = await measure(page, templates.large);

  const msOf = (times: typeof few, wanted: string): number => times.find(({ name }) => name === wanted)?.ms ?? NaN;
  const rows = many.map(({ name, ms, blockedMs }) => {
    const ratio = Number((ms / msOf(few, name)).toFixed(1));
    return [
      name,
      { '100 runs, ms': msOf(few, name), 'all runs, ms': ms, ratio, 'longest task, ms': blockedMs },
    ] as const;
  });
  const diffRatio = msOf(many, 'Diff, first lines') / msOf(many, "A run's steps");
  const holds = many.every(({ name, ms }) => ms <= MAX_RATIO * msOf(few, name)) && diffRatio <= MAX_RATIO;
  console.log(`${RUNS} runs, ${events} events, ${describeMachine()}, median of ${ROUNDS} page loads`);
  console.table(Object.fromEntries(rows));
  console.log(`The diff's first lines take ${diffRatio.toFixed(1)} times as long as the steps.`);
  console.log(holds ? `Every ratio is within ${MAX_RATIO}.` : `A ratio is over ${MAX_RATIO}.`);
  if (!holds) process.exitCode = 1;
  if (!values.keep) return;
  console.log(`Up until Ctrl-C: ${(await api.signInLink()).url}`);
  await once(process, 'SIGINT');
});
