// npm run bench:engine -- [dbos|history|reviewers] [--quick] [--json] [--engines N] [--profile FOLDER]
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { extendPath } from '../../bootstrap/path.js';
import { bundleScript, importScript } from '../../fleet/libraries';

const HERE = 'infra/bench/engine';
const BENCHMARKS = { dbos: 'beside-dbos', history: 'long-history', reviewers: 'more-reviewers' };

const {
  values: { quick, json, engines, profile },
  positionals: [name = 'dbos'],
} = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: 'boolean' },
    json: { type: 'boolean' },
    engines: { type: 'string', default: '1' },
    profile: { type: 'string' },
  },
});
if (!Object.hasOwn(BENCHMARKS, name) || !/^[1-9]$/.test(engines)) {
  console.error(`Name one of ${Object.keys(BENCHMARKS).join(', ')}, and give --engines a number from 1 to 9.`);
  process.exit(2);
}

extendPath(process.env);
const machine = { cores: availableParallelism(), loadBefore: loadavg()[0], node: process.versions.node };
const scratch = mkdtempSync(join(tmpdir(), 'andon-bench-'));
const started = [];
try {
  const { measure } = await importScript(`${HERE}/${BENCHMARKS[name]}.js`);
  const scripts = {
    andon: await bundleScript(`${HERE}/andon-worker.js`),
    dbos: await bundleScript(`${HERE}/dbos-worker.js`),
  };
  const nodeArgs = profile ? ['--cpu-prof', `--cpu-prof-dir=${profile}`] : [];
  const options = { scratch, scripts, quick, engines: Number(engines), nodeArgs };
  const { figures, holds, text } = await measure(options, (part) => (started.unshift(part), part));

  const heading = `${machine.cores} cores, load ${machine.loadBefore.toFixed(1)} before, Node ${machine.node}`;
  const verdict = holds ? 'The target is met.' : 'The target is missed.';
  console.log(json ? JSON.stringify({ ...figures, holds, machine }) : `${heading}\n${text}\n${verdict}`);
  // One short round is too noisy to judge by.
  if (!holds && !quick) process.exitCode = 1;
} finally {
  for (const part of started) await part.stop();
  rmSync(scratch, { recursive: true, force: true });
}
