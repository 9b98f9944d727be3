// npm run bench:verify -- [--beside CHECKOUT] [--suite-seconds N] [--json]
import { createSite, TICKET, type Site } from '@andon/testing';
import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { describeMachine, wholeNumber, withScratch, type Scratch } from '../../fleet/harness';
import { MODEL_CALLS, projectFiles, scriptTaking, SUITE_KINDS, type SuiteKind } from './project';
import { openTally, type Tally } from './tally';

const MAX_NET_WAIT = 1.5;
/** The base's, and two for the attempt. */
const MAX_FULL_RUNS = 3;
/** All of a ticket's model calls, in runs of the suite. */
const MODELS = { slow: 2, instant: 0 };

const { values } = parseArgs({
  options: {
    beside: { type: 'string' },
    'suite-seconds': { type: 'string', default: '4' },
    json: { type: 'boolean' },
  },
});
const wantedMs = wholeNumber('--suite-seconds', values['suite-seconds']) * 1000;
const beside = values.beside && resolve(process.env.INIT_CWD ?? '.', values.beside);
if (beside && !existsSync(join(beside, 'dist/.current'))) {
  console.error(`Give --beside a checkout of Andon in which \`npm run build\` has run. ${beside} is none.`);
  process.exit(2);
}

interface Figures extends ReturnType<Tally['take']> {
  suite: SuiteKind;
  model: string;
  version: string;
  suiteMs: number;
  callMs: number;
  waitMs: number;
  /** The wait of the same ticket, with tests that take no time. */
  fixedMs: number;
  /** In runs of the suite: `waitMs`, and that less `fixedMs`. */
  wait: number;
  netWait: number;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

async function measure(scratch: Scratch): Promise<Figures[]> {
  const tally = openTally(scratch);
  const repoOf = (site: Site, kind: SuiteKind, ms: number): string => site.repo(projectFiles(kind, ms, tally.path));

  async function waitOf(site: Site, kind: SuiteKind, ms: number, callMs: number): Promise<number> {
    const repository = repoOf(site, kind, ms);
    site.model.play(scriptTaking(callMs));
    tally.take();
    const wallMs = await timed(async () => {
      const { status, attempts, proof, reason } = await site.json('run', TICKET, '--repo', repository);
      if (status !== 'ready' || attempts !== 1 || proof !== 'proved' || site.model.requests.length !== MODEL_CALLS)
        throw new Error(`The run did not go as scripted: ${JSON.stringify({ status, attempts, proof, reason })}`);
    });
    return wallMs - MODEL_CALLS * callMs;
  }

  const sides = [];
  for (const checkout of beside ? [undefined, beside] : [undefined]) {
    const site = await createSite({ sandbox: { mounts: [tally.folder] } }, { NODE_OPTIONS: undefined }, checkout);
    scratch.use({ stop: site.close });
    // The first run starts the stack.
    await waitOf(site, 'waits', 0, 0);
    sides.push({ version: checkout ? 'beside' : 'this', site, fixedMs: await waitOf(site, 'waits', 0, 0) });
  }

  const figures: Figures[] = [];
  const { site: first } = sides[0] as (typeof sides)[number];
  const suiteTime = (cwd: string): Promise<number> => timed(() => execa('npm', ['test'], { cwd }));
  for (const suite of SUITE_KINDS) {
    const suiteMs = await suiteTime(repoOf(first, suite, wantedMs));
    // `fixedMs` holds the starts of the suite's processes, so the net figure's yardstick must not.
    const netSuiteMs = suiteMs - (await suiteTime(repoOf(first, suite, 0)));
    for (const [model, suites] of Object.entries(MODELS)) {
      const callMs = Math.round((suites * wantedMs) / MODEL_CALLS);
      for (const { version, site, fixedMs } of sides) {
        const waitMs = await waitOf(site, suite, wantedMs, callMs);
        const ratios = { wait: waitMs / suiteMs, netWait: (waitMs - fixedMs) / netSuiteMs };
        figures.push({ suite, model, version, suiteMs, callMs, waitMs, fixedMs, ...ratios, ...tally.take() });
      }
    }
  }
  return figures;
}

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
const row = (...cells: string[]): string =>
  cells
    .map((cell, index) => cell.padEnd(index < 2 ? 18 : 11))
    .join('')
    .trimEnd();

const machine = describeMachine();
const figures = await withScratch(measure);
const holds = figures.every(
  ({ version, model, netWait, fullRuns }) =>
    version !== 'this' || (fullRuns <= MAX_FULL_RUNS && (model !== 'slow' || netWait <= MAX_NET_WAIT)),
);
const lines = [
  machine,
  row('Suite', 'Model', 'Version', 'Waited', 'In suites', 'Fixed cost', 'Net', 'Full runs', 'Tests run'),
  ...figures.map((figure) =>
    row(
      `${figure.suite} ${seconds(figure.suiteMs)}`,
      `${MODEL_CALLS} calls of ${seconds(figure.callMs)}`,
      figure.version,
      seconds(figure.waitMs),
      figure.wait.toFixed(2),
      seconds(figure.fixedMs),
      figure.netWait.toFixed(2),
      String(figure.fullRuns),
      figure.testsRun.toFixed(2),
    ),
  ),
  `The target is ${holds ? 'met' : 'missed'}: at most ${MAX_NET_WAIT} net with the slow model, and ${MAX_FULL_RUNS} full runs.`,
];
console.log(values.json ? JSON.stringify({ figures, holds, machine }) : lines.join('\n'));
if (!holds) process.exitCode = 1;
