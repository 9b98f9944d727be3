import { execa } from 'execa';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { checkout } from '../../bootstrap/checkout.js';
import { startInstantModel } from '../instant-model';
import { createLargeRepository } from '../large-repository';
import { fillLog } from './fill-log';

const EVENTS = Number(process.argv[2] ?? 1_000_000);
const MAX_MB = 300;

const scratch = mkdtempSync(join(tmpdir(), 'andon-bench-'));
const model = await startInstantModel(scratch);
const env = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  ANDON_HOME: join(scratch, 'home'),
  ANTHROPIC_BASE_URL: model.url,
  ANTHROPIC_API_KEY: 'scripted',
};

const start = (args, options) =>
  execa(process.execPath, [join(checkout, 'bin/andon.js'), ...args], {
    cwd: scratch,
    env,
    extendEnv: false,
    ...options,
  });
const andon = async (...args) => JSON.parse((await start([...args, '--json'])).stdout);

/** The kernel's own high-water mark, so that no peak falls between two readings. */
function peakMb(pid) {
  try {
    return (Number(/^VmHWM:\s+(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024) / 1e6;
  } catch {
    return undefined;
  }
}

async function measured(args, file) {
  const stdout = openSync(join(scratch, file), 'w');
  const command = start(args, { stdio: ['ignore', stdout, 'inherit'] });
  let mb = NaN;
  const watch = setInterval(() => (mb = peakMb(command.pid) ?? mb), 20);
  try {
    return { seconds: (await command).durationMs / 1000, mb };
  } finally {
    clearInterval(watch);
    closeSync(stdout);
  }
}

async function prepare() {
  mkdirSync(env.ANDON_HOME);
  writeFileSync(join(env.ANDON_HOME, 'config.yaml'), 'executor: anthropic\n');
  createLargeRepository(join(scratch, 'repository'), 10);
  const run = await andon('run', 'Export the answer.', '--repo', 'repository');
  await andon('down');

  // The API gets a process of its own, so that its memory is its own.
  await andon('up', '--detach', '--without', 'api');
  const access = JSON.parse(readFileSync(join(env.ANDON_HOME, 'servers/postgres/access.json'), 'utf8'));
  const client = new pg.Client({ ...access, host: '127.0.0.1', user: 'andon', database: 'andon' });
  await client.connect();
  await fillLog(client, run.id, EVENTS).finally(() => client.end());
  return run;
}

async function measure(run, api) {
  while ((await start(['audit', 'key'], { reject: false, stdout: { file: join(scratch, 'key') } })).failed) {
    if (api.exitCode !== null) throw new Error('The API did not start.');
    await sleep(500);
  }
  const idleMb = peakMb(api.pid);
  const exported = await measured(['audit', 'export'], 'export');
  const apiMb = peakMb(api.pid);
  const verified = await measured(['audit', 'verify', 'export', '--key', 'key', '--json'], 'verdict');
  const queried = await measured(['audit', 'query', '--commit', run.reviewedCommit], 'table');
  const checked = await measured(['audit', 'check', run.reviewedCommit, '--key', 'key'], 'check');
  const verdict = JSON.parse(readFileSync(join(scratch, 'verdict'), 'utf8'));

  const figures = ({ seconds, mb }) => `${seconds.toFixed(1)} s, at most ${mb.toFixed(0)} MB`;
  console.log(`${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}, Node ${process.versions.node}
${verdict.events} events, ${verdict.runs} runs, ${verdict.readyCommits} ready; the export has ${(statSync(join(scratch, 'export')).size / 1e6).toFixed(0)} MB
export, signing the whole log first  ${figures(exported)}
the API meanwhile                    at most ${apiMb.toFixed(0)} MB (${idleMb.toFixed(0)} MB once started)
verify                               ${figures(verified)}
query --commit                       ${figures(queried)}
check                                ${figures(checked)}`);
  return verdict.events >= EVENTS && [exported.mb, apiMb, verified.mb].every((mb) => mb <= MAX_MB);
}

let api;
try {
  const run = await prepare();
  api = start(['service', 'api'], { reject: false, stdio: ['ignore', 'ignore', 'inherit'] });
  const holds = await measure(run, api);
  console.log(holds ? `\nWithin ${MAX_MB} MB.` : `\nOver ${MAX_MB} MB.`);
  if (!holds) process.exitCode = 1;
} finally {
  api?.kill();
  await api;
  await andon('down');
  await model.close();
  rmSync(scratch, { recursive: true, force: true });
}
