// npm run test:simulation -- [--seeds N] [--first SEED] [--json]
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { bundleScript } from '../bundler/script.js';
import { wholeNumber } from '../fleet/harness';
import { PLANTED, planting } from './planted-faults';
import { simulate } from './scenario';

const MAX_SEEDS_TO_CATCH = 1000;
/** A set of seeds in which one of these never occurs has not tested what it is meant to. */
const MUST_OCCUR = [
  ...['message lost', 'message repeated', 'message delayed', 'late result refused', 'lease lost', 'pointers reissued'],
  ...['engine killed', 'engine frozen', 'worker killed', 'worker frozen', 'database down', 'bus wiped'],
  ...['commit met another engine', 'batch rejected', 'budget held', 'provider limited', 'reviewer_unreachable'],
  ...['allowance raised', 'step waited for money', 'lease granted to an idle slot'],
  ...['reviews side by side', "step beside the base's checks", 'prepare:checks stopped', 'triage stopped'],
  ...['run ready', 'run needs_human', 'run cancelled'],
];
const MIN_SEEDS_TO_COVER = 100;

const { values } = parseArgs({
  options: {
    seeds: { type: 'string', default: '10000' },
    first: { type: 'string', default: '1' },
    json: { type: 'boolean' },
  },
});
const [seeds, first] = [wholeNumber('--seeds', values.seeds), wholeNumber('--first', values.first, 0)];

// Most faults are thrown, and their stacks would take much of the time.
Error.stackTraceLimit = 0;
const seen: Record<string, number> = {};
const failures: string[] = [];
let events = 0;
for (let seed = first; seed < first + seeds; seed += 1) {
  const result = await simulate(seed);
  events += result.head.position;
  for (const [what, count] of Object.entries(result.seen)) seen[what] = (seen[what] ?? 0) + count;
  failures.push(...result.violations.map((violation) => `Seed ${seed}: ${violation}`));
}
const [once, again] = [await simulate(first), await simulate(first)];
if (once.head.hash !== again.head.hash) failures.push(`Seed ${first} does not replay to the same log.`);

const caught: Record<string, string> = {};
if (seeds >= MIN_SEEDS_TO_COVER) {
  failures.push(...MUST_OCCUR.filter((what) => !seen[what]).map((what) => `No seed had this: ${what}.`));
  for (const [name, fault] of Object.entries(PLANTED)) {
    const bundle = await bundleScript('infra/simulation/scenario.ts', { name, plugins: [planting(fault)] });
    const faulty = (await import(pathToFileURL(bundle).href)) as { simulate: typeof simulate };
    for (let seed = 1; seed <= MAX_SEEDS_TO_CATCH && !caught[name]; seed += 1) {
      const violation = (await faulty.simulate(seed)).violations.find((text) => text.startsWith(fault[0]));
      if (violation) caught[name] = `seed ${seed}, ${violation}`;
    }
    if (!caught[name]) failures.push(`The planted fault ${name} went unnoticed.`);
  }
}

const listed = (entries: Record<string, string | number>): string[] =>
  Object.entries(entries)
    .sort()
    .map(([name, value]) => `  ${name}: ${value}`);
const verdict = failures.length > 0 ? 'Replay one seed with --first SEED --seeds 1.' : 'Every promise held.';
const text = [
  ...[`${seeds} seeds from ${first}, ${events} events`, ...listed(seen)],
  ...['Planted faults that were caught', ...listed(caught)],
  ...[...failures.slice(0, 20), verdict],
];
console.log(values.json ? JSON.stringify({ seeds, events, seen, caught, failures }) : text.join('\n'));
process.exitCode = failures.length > 0 ? 1 : 0;
