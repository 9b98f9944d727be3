import { setTimeout as sleep } from 'node:timers/promises';
import { install, scriptWith } from '../../fleet/installation';
import { until } from '../../fleet/processes';

const MODEL_MS = 2000;
const REPLICAS = 4;
const TARGET = 3.5;
const PATIENCE_MS = 600_000;

const graph = {
  start: 'code',
  nodes: [
    { id: 'code', kind: 'agent', role: 'IMPLEMENT', next: 'verify' },
    { id: 'verify', kind: 'verify', onPass: 'security', onFail: 'needs_human' },
    { id: 'security', kind: 'agent', role: 'SECURITY', next: 'gate', onChangesRequested: 'needs_human' },
    {
      id: 'gate',
      kind: 'gate',
      role: 'FOREMAN',
      onPass: 'deliver',
      onFail: 'needs_human',
      onNeedsHuman: 'needs_human',
    },
    { id: 'deliver', kind: 'deliver' },
  ],
};
const workflow = { name: 'reviewed.md', text: `---\n${JSON.stringify(graph)}\n---\n` };

/** The reviewers sleep while the backlog grows, so that starting them is not timed. No gate runs: runs end up waiting there. */
async function clear(site, reviewers, awake, backlog) {
  const ids = [];
  while (ids.length < backlog) ids.push((await site.submit({ workflow })).id);
  const allAt = (service) => async () => {
    const rows = await site.database.rows('SELECT service, active, reason_code FROM runs WHERE id = ANY ($1)', [ids]);
    const stopped = rows.find(({ active }) => !active);
    if (stopped) throw new Error(`A run stopped with ${stopped.reason_code}.`);
    return rows.every((row) => row.service === service);
  };
  await until('the backlog is built', allAt('reviewer'), PATIENCE_MS, 200);

  const signal = (name) => reviewers.slice(0, awake).forEach(({ child }) => child.kill(name));
  const startMs = performance.now();
  signal('SIGCONT');
  await until('the backlog is cleared', allAt('gate'), PATIENCE_MS);
  const seconds = (performance.now() - startMs) / 1000;
  signal('SIGSTOP');
  await sleep(MODEL_MS);
  const reviews = site.model.from('SECURITY').filter(({ runId }) => ids.includes(runId)).length;
  if (reviews !== backlog) throw new Error(`${backlog} runs had ${reviews} reviews.`);
  return seconds;
}

export async function measure({ scratch, quick }, onEnd) {
  const backlog = quick ? 12 : 32;
  const script = scriptWith((role) => (role === 'SECURITY' ? MODEL_MS : 0));
  const limits = { dayCostUsd: 10_000, unreachableSeconds: PATIENCE_MS / 1000 };
  const site = onEnd(await install(scratch, script, { limits }));
  const reviewers = Array.from({ length: REPLICAS }, (_, index) =>
    site.start('reviewer', { host: `reviewer-${index}`, args: ['--concurrency', '1'] }),
  );
  await Promise.all([...reviewers, site.start('coder'), site.start('verifier')].map(({ ready }) => ready));
  for (const { child } of reviewers) child.kill('SIGSTOP');
  // A pull that is still open would take a pointer to a sleeping replica.
  await sleep(MODEL_MS);

  // A replica's first review also fills its caches.
  await clear(site, reviewers, REPLICAS, REPLICAS);
  const [oneSeconds, fourSeconds] = [
    await clear(site, reviewers, 1, backlog),
    await clear(site, reviewers, REPLICAS, backlog),
  ];
  const speedUp = oneSeconds / fourSeconds;
  return {
    figures: { speedUp, backlog, oneSeconds, fourSeconds },
    holds: speedUp >= TARGET,
    text: `${backlog} reviews: ${oneSeconds.toFixed(1)} s with 1 replica, ${fourSeconds.toFixed(1)} s with ${REPLICAS}
${speedUp.toFixed(2)} times as fast (at least ${TARGET})`,
  };
}
