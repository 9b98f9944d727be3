import { execa } from 'execa';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkout } from '../bootstrap/checkout.js';
import { startInstantModel } from './instant-model';
import { createLargeRepository, git } from './large-repository';
import { pssByProgram } from './memory';

const FILES = 10_000;
const ROUNDS = 5;
const MAX_WARM_RATIO = 8;
const MAX_IDLE_MB = 500;
const SETTLE_MS = 5000;

const scratch = mkdtempSync(join(tmpdir(), 'andon-bench-'));
const repository = join(scratch, 'repository');
const model = await startInstantModel(scratch);
const env = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  ANDON_HOME: join(scratch, 'home'),
  ANTHROPIC_BASE_URL: model.url,
  ANTHROPIC_API_KEY: 'scripted',
};

async function andon(...args) {
  const command = [join(checkout, 'bin/andon.js'), ...args, '--json'];
  const { stdout, durationMs } = await execa(process.execPath, command, { env, extendEnv: false });
  return { ...JSON.parse(stdout), wallMs: durationMs };
}

async function timeRun() {
  const run = await andon('run', 'Export the answer.', '--repo', repository);
  if (run.status !== 'ready' || !run.branchCreated) throw new Error(`The run did not end with a branch: ${run.status}`);
  return run;
}

function timeClone(round) {
  const startMs = performance.now();
  git(scratch, 'clone', '--quiet', '--no-local', repository, `clone-${round}`);
  return performance.now() - startMs;
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;
const spread = (values) =>
  `median of ${values.length}, ${seconds(Math.min(...values))} to ${seconds(Math.max(...values))}`;

function whereTimeGoes({ steps, wallMs, createdAt, updatedAt }) {
  const loggedMs = Date.parse(updatedAt) - Date.parse(createdAt);
  const stepsMs = steps.reduce((sum, { durationMs }) => sum + (durationMs ?? 0), 0);
  return [
    ...steps.filter(({ durationMs }) => durationMs).map(({ node, durationMs }) => `${node} ${seconds(durationMs)}`),
    `between steps ${seconds(loggedMs - stepsMs)}`,
    `start-up, intake and branch ${seconds(wallMs - loggedMs)}`,
  ].join(', ');
}

async function measure() {
  mkdirSync(env.ANDON_HOME);
  writeFileSync(join(env.ANDON_HOME, 'config.yaml'), 'executor: anthropic\n');
  createLargeRepository(repository, FILES);

  const cold = await timeRun();
  // In turns, so that whatever else the machine does slows both alike.
  const clonesMs = [];
  const warm = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    clonesMs.push(timeClone(round));
    warm.push(await timeRun());
  }
  await sleep(SETTLE_MS);
  const pss = pssByProgram((await andon('status')).pid);
  await andon('down');
  return { cold, clonesMs, warm, pss, restarted: await timeRun() };
}

function report({ cold, clonesMs, warm, pss, restarted }) {
  const cloneMs = median(clonesMs);
  const warmMs = warm.map(({ wallMs }) => wallMs);
  const typical = warm.find(({ wallMs }) => wallMs === median(warmMs));
  const idleMb = Object.values(pss).reduce((sum, size) => sum + size);
  const timed = ({ wallMs }) => `${seconds(wallMs)} = ${(wallMs / cloneMs).toFixed(1)} clones`;
  const programs = Object.entries(pss).map(([program, size]) => `${program} ${size.toFixed(0)}`);

  console.log(`${FILES} files, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}, Node ${process.versions.node}
git clone --no-local        ${seconds(cloneMs)} (${spread(clonesMs)})
Warm run                    ${timed(typical)} (limit ${MAX_WARM_RATIO}; ${spread(warmMs)})
Warm caches, stack stopped  ${timed(restarted)}
Cold run, in an empty home  ${timed(cold)}
Idle stack                  ${idleMb.toFixed(0)} MB PSS (limit ${MAX_IDLE_MB}; ${programs.join(', ')})

Warm: ${whereTimeGoes(typical)}
Stopped: ${whereTimeGoes(restarted)}
Cold: ${whereTimeGoes(cold)}`);

  const holds = typical.wallMs <= MAX_WARM_RATIO * cloneMs && idleMb <= MAX_IDLE_MB;
  console.log(holds ? '\nWithin the limits.' : '\nOver a limit.');
  return holds;
}

try {
  if (!report(await measure())) process.exitCode = 1;
} finally {
  await andon('down');
  await model.close();
  rmSync(scratch, { recursive: true, force: true });
}
