// npm run bench:engine -- [dbos|history|reviewers] [--quick] [--json] [--engines N] [--profile FOLDER]
import { availableParallelism, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { describeMachine, withScratch } from '../../fleet/harness';
import { besideDbos } from './beside-dbos';
import { longHistory } from './long-history';
import { moreReviewers } from './more-reviewers';

const BENCHMARKS = new Map(Object.entries({ dbos: besideDbos, history: longHistory, reviewers: moreReviewers }));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: 'boolean', default: false },
    json: { type: 'boolean' },
    engines: { type: 'string', default: '1' },
    profile: { type: 'string' },
  },
});
const { quick, json, engines, profile } = values;
const benchmark = BENCHMARKS.get(positionals[0] ?? 'dbos');
if (!benchmark || !/^[1-9]$/.test(engines)) {
  console.error(`Name one of ${[...BENCHMARKS.keys()].join(', ')}, and give --engines a number from 1 to 9.`);
  process.exit(2);
}

const heading = describeMachine();
const machine = { cores: availableParallelism(), loadBefore: loadavg()[0], node: process.versions.node };
const nodeArgs = profile ? ['--cpu-prof', `--cpu-prof-dir=${profile}`] : [];
const options = { quick, engines: Number(engines), nodeArgs };
const { figures, holds, text } = await withScratch((scratch) => benchmark(scratch, options));
const verdict = holds ? 'The target is met.' : 'The target is missed.';
console.log(json ? JSON.stringify({ ...figures, holds, machine }) : `${heading}\n${text}\n${verdict}`);
// One short round is too noisy to judge by.
if (!holds && !quick) process.exitCode = 1;
