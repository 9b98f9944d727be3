// npm run test:simulation -- [--seeds N] [--first SEED] [--json]
import { parseArgs } from 'node:util';
import { importScript } from '../fleet/libraries';
import { PLANTED, planting } from './planted-faults';

const MOST_SEEDS_TO_CATCH = 1000;
/** A set of seeds in which one of these never occurs has not tested what it is meant to. */
const MUST_OCCUR = [
  ...['message lost', 'message repeated', 'message delayed', 'late result refused', 'lease lost', 'pointers reissued'],
  ...['engine killed', 'engine frozen', 'worker killed', 'worker frozen', 'database down', 'bus wiped'],
  ...['commit met another engine', 'batch rejected', 'budget held', 'provider limited', 'reviewer_unreachable'],
  ...[
    'allowance raised',
    'step waited for money',
    'lease granted on standby',
    'run ready',
    'run needs_human',
    'run cancelled',
  ],
];
const FEWEST_SEEDS_TO_COVER = 100;

const { values } = parseArgs({
  options: {
    seeds: { type: 'string', default: '10000' },
    first: { type: 'string', default: '1' },
    json: { type: 'boolean' },
  },
});
const [seeds, first] = [Number(values.seeds), Number(values.first)];
if (!Number.isInteger(seeds) || seeds < 1 || !Number.isInteger(first)) {
  console.error('Give --first a whole number, and --seeds one above 0.');
  process.exit(2);
}

const load = (name, plugins) =>
  importScript('infra/simulation/story.js', { compiled: false, name: `simulation-${name}`, plugins });

// Most faults are thrown, and their stacks would take much of the time.
Error.stackTraceLimit = 0;
const { simulate } = await load('sound');
const [seen, failures] = [{}, []];
let events = 0;
for (let seed = first; seed < first + seeds; seed += 1) {
  const result = await simulate(seed);
  events += result.head.position;
  for (const [what, count] of Object.entries(result.seen)) seen[what] = (seen[what] ?? 0) + count;
  failures.push(...result.violations.map((violation) => `Seed ${seed}: ${violation}`));
}
const [once, again] = [await simulate(first), await simulate(first)];
if (once.head.hash !== again.head.hash) failures.push(`Seed ${first} does not replay to the same log.`);

const caught = {};
if (seeds >= FEWEST_SEEDS_TO_COVER) {
  failures.push(...MUST_OCCUR.filter((what) => !seen[what]).map((what) => `No seed had this: ${what}.`));
  for (const [name, fault] of Object.entries(PLANTED)) {
    const faulty = await load(name, [planting(fault)]);
    for (let seed = 1; seed <= MOST_SEEDS_TO_CATCH && !caught[name]; seed += 1) {
      const violation = (await faulty.simulate(seed)).violations.find((text) => text.startsWith(fault.promise));
      if (violation) caught[name] = `seed ${seed}, ${violation}`;
    }
    if (!caught[name]) failures.push(`The planted fault ${name} went unnoticed.`);
  }
}

const listed = (entries) =>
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
