import type { RunView } from '@andon/protocol';
import { git, type Site } from '@andon/testing';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeMachine, median, withScratch } from '../fleet/harness';
import { TICKET } from '../fleet/one-line-change';
import { instantSite } from './instant-site';
import { createLargeRepository } from './large-repository';
import { pssByProgram } from './memory';

const FILES = 10_000;
const ROUNDS = 5;
const MAX_WARM_RATIO = 8;
const MAX_IDLE_MB = 500;
const SETTLE_MS = 5000;

type TimedRun = RunView & { wallMs: number };

async function timeRun(site: Site, repository: string): Promise<TimedRun> {
  const startMs = performance.now();
  const run = await site.json<RunView & { branchCreated?: boolean }>('run', TICKET, '--repo', repository);
  if (run.status !== 'ready' || !run.branchCreated) throw new Error(`The run did not end with a branch: ${run.status}`);
  return { ...run, wallMs: performance.now() - startMs };
}

const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
const spread = (values: number[]): string =>
  `median of ${values.length}, ${seconds(Math.min(...values))} to ${seconds(Math.max(...values))}`;

function breakdown({ steps, wallMs, createdAt, updatedAt }: TimedRun): string {
  const loggedMs = Date.parse(updatedAt) - Date.parse(createdAt);
  const stepsMs = steps.reduce((sum, { durationMs }) => sum + (durationMs ?? 0), 0);
  return [
    ...steps.flatMap(({ node, durationMs }) => (durationMs ? `${node} ${seconds(durationMs)}` : [])),
    `between steps ${seconds(loggedMs - stepsMs)}`,
    `start-up, intake and branch ${seconds(wallMs - loggedMs)}`,
  ].join(', ');
}

await withScratch(async (scratch) => {
  const site = await instantSite(scratch);
  const repository = createLargeRepository(join(scratch.folder, 'repository'), FILES);
  const cold = await timeRun(site, repository);
  // In turns, so that whatever else the machine does slows both alike.
  const clonesMs: number[] = [];
  const warm: TimedRun[] = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    const startMs = performance.now();
    git(scratch.folder, 'clone', '--quiet', '--no-local', repository, `clone-${round}`);
    clonesMs.push(performance.now() - startMs);
    warm.push(await timeRun(site, repository));
  }
  await sleep(SETTLE_MS);
  const pss = pssByProgram((await site.json<{ pid: number }>('status')).pid);
  await site.andon('down');
  const restarted = await timeRun(site, repository);

  const cloneMs = median(clonesMs);
  const warmMs = warm.map(({ wallMs }) => wallMs);
  const typical = warm.find(({ wallMs }) => wallMs === median(warmMs)) as TimedRun;
  const idleMb = Object.values(pss).reduce((sum, size) => sum + size);
  const timed = ({ wallMs }: TimedRun): string => `${seconds(wallMs)} = ${(wallMs / cloneMs).toFixed(1)} clones`;
  const programs = Object.entries(pss).map(([program, size]) => `${program} ${size.toFixed(0)}`);
  const holds = typical.wallMs <= MAX_WARM_RATIO * cloneMs && idleMb <= MAX_IDLE_MB;

  console.log(`${FILES} files, ${describeMachine()}
git clone --no-local        ${seconds(cloneMs)} (${spread(clonesMs)})
Warm run                    ${timed(typical)} (limit ${MAX_WARM_RATIO}; ${spread(warmMs)})
Warm caches, stack stopped  ${timed(restarted)}
Cold run, in an empty home  ${timed(cold)}
Idle stack                  ${idleMb.toFixed(0)} MB PSS (limit ${MAX_IDLE_MB}; ${programs.join(', ')})

Warm: ${breakdown(typical)}
Stopped: ${breakdown(restarted)}
Cold: ${breakdown(cold)}

${holds ? 'Within the limits.' : 'Over a limit.'}`);
  if (!holds) process.exitCode = 1;
});
