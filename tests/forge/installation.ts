import { packageRoot } from '@andon/home';
import type { FleetStatus, RunSummary, RunView } from '@andon/protocol';
import type { Script, Turn } from '@andon/scripted-model';
import { withDatabase } from '@andon/store';
import { query } from '@andon/store/testing';
import { createSite, eventually, fixTotal, planned, startTestServers, wrote } from '@andon/testing';
import { execa } from 'execa';
import getPort from 'get-port';
import { join } from 'node:path';
import { startModelHooks } from './hooks';

const WAIT_MS = 200_000;

/** An installation that stays up, as one does that serves a forge. */
export async function startInstallation(config: object, env: Record<string, string | undefined>, ...flags: string[]) {
  const servers = await startTestServers();
  const hooks = await startModelHooks();
  const site = await createSite(config, {
    ...env,
    ANTHROPIC_BASE_URL: hooks.url,
    ANDON_DATABASE_URL: servers.databaseUrl,
    ANDON_NATS_URL: servers.natsUrl,
  });
  hooks.serve(site.model);
  const started = await site.andon('up', '--detach', '--port', String(await getPort({ host: '127.0.0.1' })), ...flags);
  if (started.exitCode !== 0) throw new Error(started.stderr);
  const { url, token } = await site.json<{ url: string; token: string }>('status');

  async function ask<T = RunView>(path: string, body?: object): Promise<T> {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/${path}`, {
      method: body ? 'POST' : 'GET',
      headers,
      body: body && JSON.stringify(body),
    });
    return (await response.json()) as T;
  }

  const runs = () => ask<RunSummary[]>('runs');
  const until = <T>(read: () => T | Promise<T>) => eventually(read, WAIT_MS);

  async function ended(id: string): Promise<RunView> {
    for (let after = 0; ;) {
      const run = await ask(`runs/${id}?after=${after}&waitMs=5000`);
      if (!['queued', 'running', 'paused'].includes(run.status)) return run;
      after = run.seq;
    }
  }

  /** The run that `cause` sets off, as it starts. */
  async function startedBy(cause: () => Promise<unknown>) {
    const before = new Set((await runs()).map(({ id }) => id));
    await cause();
    return until(async () => (await runs()).find(({ id }) => !before.has(id)));
  }

  const runOf = async (cause: () => Promise<unknown>) => ended((await startedBy(cause)).id);
  /** Resolves when intake has nothing left to do, so that a test can say what did not happen. */
  const settled = () =>
    withDatabase(servers.databaseUrl, (database) =>
      until(
        async () =>
          (await query(database, 'SELECT FROM intake_tasks UNION ALL SELECT FROM runs WHERE active OR notice_due'))
            .length === 0,
      ),
    );

  /** More intake services, each in a process of its own. */
  async function addIntakes(count: number, own = {}) {
    const replicas = async () =>
      (await ask<FleetStatus>('status')).services.find(({ name }) => name === 'intake').replicas;
    const before = await replicas();
    const options = { env: { ...site.env, ...own }, extendEnv: false, reject: false };
    const start = () => execa(process.execPath, [join(packageRoot, 'bin/andon.js'), 'service', 'intake'], options);
    const added = Array.from({ length: count }, start);
    await until(async () => (await replicas()) === before + count);
    return { stop: (signal: NodeJS.Signals = 'SIGINT') => Promise.all(added.map((each) => (each.kill(signal), each))) };
  }

  /** One more API and one more intake, each in a process of its own. */
  async function addReplica() {
    const port = await getPort({ host: '127.0.0.1' });
    const replica = site.andon('service', 'api', '--port', String(port));
    const intake = await addIntakes(1);
    await until(() =>
      fetch(`http://127.0.0.1:${port}/api/health`).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    return {
      url: `http://127.0.0.1:${port}`,
      stop: () => (replica.kill('SIGINT'), Promise.all([replica, intake.stop()])),
    };
  }

  const close = () => site.close().finally(() => (hooks.close(), servers.stop()));
  const prompts = () => site.model.requests.map(({ body }) => JSON.stringify(body.messages)).join('\n');

  return {
    ...site,
    url,
    ask,
    runs,
    until,
    ended,
    startedBy,
    runOf,
    before: hooks.before,
    settled,
    addIntakes,
    addReplica,
    prompts,
    close,
  };
}

export type Installation = Awaited<ReturnType<typeof startInstallation>>;

export const replying = (...declined: boolean[]): Turn =>
  planned(undefined, {
    replies: declined.map((no, index) => ({ point: index + 1, declined: no, reply: `Reply to ${index + 1}.` })),
  });

/** A repair that answers this many points. */
export const repairing = (points: number, variant: string): Script => ({
  SPEC: [[replying(...Array(points).fill(false))]],
  IMPLEMENT: [[fixTotal(`// ${variant}\n`)[0], wrote()]],
});

export const trailOf = (run: RunView) =>
  run.steps.map(({ node, outcome }) => (outcome === 'passed' ? node : `${node}:${outcome}`)).join(' ');
