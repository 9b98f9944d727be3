import type { StartRequest } from '@andon/protocol';
import { Fixtures } from '@andon/store/testing';
import { git } from '@andon/testing';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../fleet/harness';
import { install, type Installation, type Replica } from '../../fleet/installation';
import { PROJECT_FILE, scriptWith, TICKET } from '../../fleet/one-line-change';
import { allReady } from '../../fleet/processes';
import { hashOf } from '../../fleet/sample-run';
import { createLargeRepository } from '../large-repository';
import type { Benchmark } from './benchmark';

const MODEL_MS = 2000;
const REPLICAS = 4;
const TARGET = 3.5;
const TIMEOUT_MS = 600_000;

const WORKFLOW = `---
start: code
nodes:
  - { id: code, kind: agent, role: IMPLEMENT, next: verify }
  - { id: verify, kind: verify, onPass: security, onFail: needs_human }
  - { id: security, kind: agent, role: SECURITY, next: gate, onChangesRequested: needs_human }
  - { id: gate, kind: gate, role: FOREMAN, onPass: deliver, onFail: needs_human, onNeedsHuman: needs_human }
  - { id: deliver, kind: deliver }
---
`;

async function requestFor({ api }: Installation, location: string): Promise<StartRequest> {
  git(location, 'bundle', 'create', 'base.bundle', 'main');
  const bundles = [await api.put(readFileSync(join(location, 'base.bundle')))];
  const source = { location, key: hashOf(location), baseCommit: git(location, 'rev-parse', 'main'), bundles };
  return { ticket: TICKET, source, projectFile: PROJECT_FILE, workflow: { name: 'reviewed.md', text: WORKFLOW } };
}

/** The reviewers sleep while the backlog grows, so that starting them is not timed. No gate runs: runs end up waiting there. */
async function clear(fleet: Installation, request: StartRequest, awake: Replica[], backlog: number): Promise<number> {
  const ids: string[] = [];
  while (ids.length < backlog) ids.push((await fleet.api.start(request)).id);
  const allAt = (service: string) => async () => {
    const rows = await new Fixtures(fleet.database).runs(ids);
    const stopped = rows.find(({ active }) => !active);
    if (stopped) throw new Error(`A run stopped with ${stopped.reasonCode}.`);
    return rows.every(({ openSteps }) => openSteps.some((step) => step.service === service));
  };
  await until('the backlog is built', allAt('reviewer'), TIMEOUT_MS, 200);

  const signal = (name: NodeJS.Signals): void => awake.forEach(({ child }) => child.kill(name));
  const startMs = performance.now();
  signal('SIGCONT');
  await until('the backlog is cleared', allAt('gate'), TIMEOUT_MS);
  const seconds = (performance.now() - startMs) / 1000;
  signal('SIGSTOP');
  await sleep(MODEL_MS);
  const reviews = fleet.model.from('SECURITY').filter(({ runId }) => ids.includes(runId)).length;
  if (reviews !== backlog) throw new Error(`${backlog} runs had ${reviews} reviews.`);
  return seconds;
}

export const moreReviewers: Benchmark = async (scratch, { quick }) => {
  const backlog = quick ? 12 : 32;
  const script = scriptWith((role) => (role === 'SECURITY' ? MODEL_MS : 0));
  const limits = { dayCostUsd: 10_000, unreachableSeconds: TIMEOUT_MS / 1000 };
  const fleet = await install(scratch, script, { limits });
  const request = await requestFor(fleet, createLargeRepository(join(scratch.folder, 'repository'), 2));
  const reviewers = Array.from({ length: REPLICAS }, (_, index) =>
    fleet.start('reviewer', { host: `reviewer-${index}`, args: ['--concurrency', '1'] }),
  );
  await allReady([...reviewers, fleet.start('intake'), fleet.start('coder'), fleet.start('verifier')]);
  for (const { child } of reviewers) child.kill('SIGSTOP');
  // A pull that is still open would take a pointer to a sleeping replica.
  await sleep(MODEL_MS);

  // A replica's first review also fills its caches.
  await clear(fleet, request, reviewers, REPLICAS);
  const oneSeconds = await clear(fleet, request, reviewers.slice(0, 1), backlog);
  const fourSeconds = await clear(fleet, request, reviewers, backlog);
  const speedUp = oneSeconds / fourSeconds;
  return {
    figures: { speedUp, backlog, oneSeconds, fourSeconds },
    holds: speedUp >= TARGET,
    text: `${backlog} reviews: ${oneSeconds.toFixed(1)} s with 1 replica, ${fourSeconds.toFixed(1)} s with ${REPLICAS}
${speedUp.toFixed(2)} times as fast (at least ${TARGET})`,
  };
};
