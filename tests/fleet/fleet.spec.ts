import { checkBus, connectionOptionsOf, withLogin } from '@andon/bus';
import { packageRoot } from '@andon/home';
import { artifactRoleUrl, checkDatabase, withDatabase } from '@andon/store';
import { query as runSql } from '@andon/store/testing';
import { traceIdsOf } from '@andon/telemetry';
import { createSite, eventually, type Site, TICKET } from '@andon/testing';
import { jetstream } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { Ajv2020 } from 'ajv/dist/2020.js';
import getPort from 'get-port';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request as send, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { andonWith, heard } from '../cli/observe';
import { createAuthority } from './certificates';
import { type Files, startSecureCluster, startSecurePostgres } from './secure-servers';

// Five hosts, each with a home of its own. They share a PostgreSQL and a NATS cluster, both behind TLS, and the tests
// follow one another on that fleet.

type Env = Record<string, string | undefined>;
let site: Site;
let cluster: Awaited<ReturnType<typeof startSecureCluster>>;
let secrets: Record<string, string>;
let owner: Env, step: Env;
let strangers: Files;
let core: Host, apis: Host[], reviewer: Host;
let corePort: number;
let firstRun: string;
let slowModel: string;
let follower: ReturnType<Site['andon']>, followed: () => string;
/** The reviewer's model answers only after this. */
let held = Promise.resolve();
const cleanUps: (() => unknown)[] = [];
const spans: any[] = [];

type Host = Awaited<ReturnType<typeof host>>;

async function host(env: Env, ...args: string[]) {
  const ANDON_HOME = join(site.file(`host-${cleanUps.length}/config.yaml`, 'executor: anthropic\n'), '..');
  const process = andonWith(site, { env: { ANDON_HOME, ANDON_URL: undefined, ...env } }, ...args);
  cleanUps.push(() => (process.kill('SIGKILL'), process));
  const [out, said] = [heard(process.stdout), heard(process.stderr)];
  await eventually(() => `${out()}${said()}`.includes('is up') || process.exitCode !== null);
  expect([process.exitCode, said()]).toEqual([null, expect.any(String)]);
  const { url, monitorPort } = JSON.parse(/^.*is up.*$/m.exec(said())?.[0] ?? '{}');
  return { process, said, url, get: (path: string) => fetch(`http://127.0.0.1:${monitorPort}${path}`) };
}

const only = (name: string) => ({ [name]: secrets[name] });
const startReviewer = () =>
  host(
    { ...step, ANTHROPIC_BASE_URL: slowModel, ...only('ANDON_NATS_REVIEWER_PASSWORD') },
    'service',
    'reviewer',
    '--concurrency=1',
    '--monitor-port=0',
  );

async function api(path: string): Promise<any> {
  const headers = { authorization: `Bearer ${secrets.ANDON_TOKEN}` };
  return (await fetch(`${apis[1]!.url}/api/${path}`, { headers })).json();
}
const statusOf = async (service: string) => (await api('status')).services.find(({ name }) => name === service);

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as any).port}`;
}

const holdModel = () =>
  serve(async (request, response) => {
    await held;
    const { method, headers, url } = request;
    request.pipe(
      send(new URL(url!, site.model.url), { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
      ),
    );
  });

const receiveSpans = () =>
  serve(async (request, response) => {
    for (const { resource, scopeSpans } of ((await json(request)) as any).resourceSpans) {
      const service = resource.attributes.find(({ key }) => key === 'service.name').value.stringValue;
      spans.push(...scopeSpans.flatMap((scope) => scope.spans.map((span) => ({ ...span, service }))));
    }
    response.end('{}');
  });

beforeAll(async () => {
  site = await createSite({}, { OTEL_EXPORTER_OTLP_ENDPOINT: await receiveSpans(), OTEL_BSP_SCHEDULE_DELAY: '100' });
  slowModel = await holdModel();
  const [printed, accounts] = await Promise.all(['secrets', 'nats-config'].map((name) => site.andon('fleet', name)));
  secrets = Object.fromEntries(printed!.stdout.split('\n').map((line) => line.split(/=(.*)/).slice(0, 2)));
  site.file('accounts.conf', accounts!.stdout);

  const { issue } = await createAuthority(site.root, 'ours');
  strangers = await (await createAuthority(site.root, 'theirs')).issue('andon');
  const [server, owners, steps] = await Promise.all([issue('server'), issue('andon'), issue('steps')]);
  const [postgres] = await Promise.all([
    startSecurePostgres(join(site.root, 'servers'), server).then((own) => (cleanUps.push(own.stop), own)),
    startSecureCluster(site.root, server, 'accounts.conf', secrets).then((own) => cleanUps.push((cluster = own).stop)),
  ]);
  const urls = ({ ca, cert, key }: Files, login = {}) => ({
    ANDON_DATABASE_URL: `${Object.assign(new URL(postgres.databaseUrl), login)}?sslmode=verify-full&sslrootcert=${ca}&sslcert=${cert}&sslkey=${key}`,
    ANDON_NATS_URL: `tls://${cluster.hosts.join()}?ca=${ca}&cert=${cert}&key=${key}`,
  });
  step = urls(steps, { username: 'steps', password: secrets.ANDON_STEP_DATABASE_PASSWORD });
  owner = { ...urls(owners), ANDON_STEP_DATABASE_URL: step.ANDON_DATABASE_URL };
  expect(await andonWith(site, { env: owner }, 'fleet', 'prepare')).toMatchObject({ exitCode: 0, stderr: '' });

  corePort = await getPort({ host: '127.0.0.1' });
  const keys = { ...only('ANDON_TOKEN'), ...only('ANDON_NATS_API_PASSWORD') };
  const startApi = () =>
    host({ ...owner, ...keys, ANTHROPIC_API_KEY: undefined }, 'service', 'api', '--host=127.0.0.1', '--monitor-port=0');
  [core, ...apis] = await Promise.all([
    host(
      { ...owner, ...secrets, ANDON_STREAM_REPLICAS: '3', ANDON_MONITOR_PORT: `${corePort}` },
      'up',
      '--without',
      'api',
      'reviewer',
    ),
    startApi(),
    startApi(),
  ]);
  Object.assign(site.env, { ANDON_URL: apis[0]!.url, ...only('ANDON_TOKEN') });
}, 240_000);

afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
  await site.close();
});

it('shows a queue where replicas are missing, and clears it on a host with only its own credentials', async () => {
  const started = await site.json('run', TICKET, '--repo', site.repo(), '--detach');
  expect(started).toMatchObject({ exitCode: 0 });
  firstRun = started.id;
  await eventually(async () => (await statusOf('reviewer')).queued === 1);
  expect(await statusOf('api')).toMatchObject({ replicas: 2 });
  expect((await site.andon('status')).stdout).toMatch(/^reviewer +0 +0 +1 +\d+(\.\d)?s$/m);
  expect(await (await apis[0]!.get('/backlog')).json()).toMatchObject({ reviewer: 1, coder: 0 });

  reviewer = await startReviewer();
  expect(await site.json('wait', firstRun)).toMatchObject({ status: 'ready' });
  const checks = { working: 'ok', bus: 'ok', database: 'ok', disk: 'ok', sandbox: 'ok' };
  expect(await (await reviewer.get('/readyz')).json()).toEqual({ ok: true, checks });
  expect(await api('ready')).toEqual({ ok: true });
  for (const { said } of [core, reviewer, ...apis]) expect(said()).not.toContain('NATS refused');
});

it('makes one trace of the run, across processes', async () => {
  await eventually(() =>
    ['run.readied', 'security', 'deliver'].every((name) => spans.some((span) => span.name === name)),
  );
  const { traceId, spanId } = traceIdsOf(firstRun);
  expect(new Set(spans.map((span) => span.traceId))).toEqual(new Set([traceId]));
  expect(spans.filter((span) => span.parentSpanId !== spanId)).toMatchObject([{ name: 'run', spanId }]);
  const services = ['engine', 'verifier', 'triage', 'planner', 'coder', 'reviewer', 'gate', 'delivery'];
  expect(new Set(spans.map((span) => span.service))).toEqual(new Set(services.map((name) => `andon-${name}`)));
});

it('publishes events in order, for a watcher to replay, as the published schema describes them', async () => {
  const env = { ...step, ...only('ANDON_NATS_WATCHER_PASSWORD') };
  const bus = await connect(connectionOptionsOf((await andonWith(site, { env }, 'fleet', 'watcher-url')).stdout));
  cleanUps.push(() => bus.close());
  const { events } = await api(`events?run=${firstRun}`);
  const consumer = await jetstream(bus).consumers.get('ANDON_EVENTS', {
    filter_subjects: `andon.events.${firstRun}.>`,
  });
  const published: any[] = [];
  for await (const message of await consumer.fetch({ max_messages: events.length })) published.push(message.json());
  expect(published.map(({ data }) => data)).toEqual(events);

  const schema = await api('events/schema');
  const ajv = new Ajv2020({ validateFormats: false, strictTypes: false });
  for (const event of published) {
    expect([ajv.validate(schema, event), ajv.errors]).toEqual([true, null]);
    expect(ajv.validate(event.dataschema, event.data)).toBe(true);
  }
  const started = published.find(({ type }) => type === 'andon.step.started');
  expect(ajv.validate(schema, { ...started, data: { ...started.data, data: { step: 'one' } } })).toBe(false);
});

it('filters the log, and resumes where it stopped', async () => {
  const typesOf = async (query: string) => (await api(`events?${query}`)).events.map(({ type }) => type);
  expect(await typesOf('type=run.*')).toEqual(['run.requested', 'run.readied']);
  expect(await typesOf('type=step.s*,run.readied&actor=service:reviewer')).toEqual(['step.started']);
  expect(await typesOf(`type=run.*&after=${firstRun}:1`)).toEqual(['run.readied']);
  for (const none of ['type=run_read*', 'project=other', 'since=2999-01-01T00:00:00Z', 'type=run.*&after=now'])
    expect(await typesOf(none)).toEqual([]);
  for (const type of ['run.escalate', 'andon.run.*', 'escalated', 'step.*,guard.x*'])
    expect(await api(`events?type=${type}`)).toMatchObject({ code: 'unknown_type' });
  for (const after of ['999999', `${firstRun}:999`, `1&afterHash=${'0'.repeat(64)}`])
    expect(await api(`events?after=${after}`)).toMatchObject({ code: 'unknown_cursor' });

  const read = () => site.andon('events', '--json', '--type=run.*', '--since=1h', '--cursor-file=cursor');
  expect((await read()).stdout.split('\n')).toHaveLength(2);
  const cursor = readFileSync(join(site.root, 'cursor'), 'utf8');
  // As a log would have it that was restored, and has since grown past the cursor.
  site.file('cursor', cursor.replace(/^\d+/, '1'));
  expect(await read()).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining('not of this log') });
  site.file('cursor', `\ufeff${cursor.replace('\n', '\r\n')}`);
  follower = site.andon('events', '--follow', '--json', '--type=run.requested', '--cursor-file=cursor');
  followed = heard(follower.stdout);
  cleanUps.push(() => (follower.kill('SIGKILL'), follower));
});

it('serves every metric that the dashboard and the alerts use', async () => {
  const pages = [apis[0]!.get('/metrics'), reviewer.get('/metrics'), fetch(`http://127.0.0.1:${corePort}/metrics`)];
  const text = (await Promise.all(pages.map(async (page) => (await page).text()))).join('');
  expect(text).toContain('andon_replicas{service="api"} 2');
  for (const name of ['intake', 'scorer', 'signer']) expect(text).toContain(`andon_replicas{service="${name}"} 1`);
  expect(text).toContain('andon_runs{status="ready"} 1');
  expect(text).toContain('andon_steps_total{service="reviewer",outcome="passed"} 1');
  for (const file of ['alerts.yaml', 'dashboard.json']) {
    const source = readFileSync(join(packageRoot, 'infra/deploy/monitoring', file), 'utf8').replaceAll('\\"', '"');
    const used = [...source.matchAll(/(andon_\w+)(?:\{(\w+="\w+")\})?/g)];
    expect(used.length).toBeGreaterThan(8);
    for (const [, name, label = ''] of used) expect(text).toMatch(new RegExp(`^${name}[{ ].*${label}`, 'm'));
  }
});

it('refuses a server that it cannot trust, and is refused without its own certificate and password', async () => {
  const login = (url: string) => withLogin(url, 'reviewer', secrets.ANDON_NATS_REVIEWER_PASSWORD!);
  const [natsUrl, databaseUrl] = [step.ANDON_NATS_URL!, step.ANDON_DATABASE_URL!];
  await expect(checkBus(login(natsUrl.replace(/ca=[^&]*/, `ca=${strangers.ca}`)))).rejects.toThrow(/certificate/);
  await expect(checkBus(login(natsUrl.replace(/&cert=.*/, '')))).rejects.toThrow(/certificate|closed|ECONNRESET|EPIPE/);
  await expect(checkBus(withLogin(natsUrl, 'reviewer', secrets.ANDON_NATS_CODER_PASSWORD!))).rejects.toThrow(
    /authoriz/i,
  );
  await expect(checkDatabase(databaseUrl.replace(/rootcert=[^&]*/, `rootcert=${strangers.ca}`))).rejects.toThrow(
    /certificate/,
  );
  await expect(checkDatabase(databaseUrl.replace(/&sslcert=.*/, ''))).rejects.toThrow(/client certificate/);
});

it("keeps the log from the step services' database user, and never gives them the owner", async () => {
  const [steps, owners] = [step.ANDON_DATABASE_URL!, owner.ANDON_DATABASE_URL!];
  await expect(withDatabase(steps, (sql) => runSql(sql, 'SELECT FROM events'))).rejects.toThrow(/permission denied/);
  await expect(artifactRoleUrl(owners, owners)).rejects.toThrow(/can reach the event log/);
  const engine = await andonWith(site, { env: { ...step, ...secrets } }, 'service', 'engine');
  expect(engine).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("the database's owner") });
});

it('names the password that a new service lacks, as after an upgrade', async () => {
  const env = { ...owner, ...only('ANDON_NATS_API_PASSWORD'), ...only('ANDON_AUDIT_KEY'), ANDON_URL: undefined };
  const signer = await andonWith(site, { env }, 'service', 'signer');
  expect(signer).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Set ANDON_NATS_SIGNER_PASSWORD') });
});

it('works on one step at a time when told to, and finishes it before SIGTERM ends the process', async () => {
  let release!: () => void;
  held = new Promise((resolve) => (release = resolve));
  const repo = site.repo();
  const runs = await Promise.all([0, 1].map(() => site.json('run', TICKET, '--repo', repo, '--detach')));
  await eventually(async () => {
    const { running, queued } = await statusOf('reviewer');
    return running === 1 && queued === 1;
  });

  reviewer.process.kill('SIGTERM');
  await eventually(async () => (await reviewer.get('/readyz')).status === 503);
  expect((await reviewer.get('/healthz')).status).toBe(200);
  release();
  expect((await reviewer.process).exitCode).toBe(0);
  const { events } = await api('events?actor=service:reviewer&type=step.*');
  expect(events.slice(2).map(({ type }) => type)).toEqual(['step.started', 'step.finished']);
  expect(await statusOf('reviewer')).toMatchObject({ replicas: 0, queued: 1 });
  for (const line of reviewer.said().trim().split('\n')) expect(JSON.parse(line)).toHaveProperty('level');

  // The follower began at its cursor, after the first run.
  const seen = followed().trim().split('\n');
  expect(seen.map((line) => JSON.parse(line).runId).sort()).toEqual(runs.map(({ id }) => id).sort());
});

it('answers the requests that an API replica holds before SIGTERM ends it', async () => {
  const { url, process, get } = apis[0]!;
  const headers = { authorization: `Bearer ${secrets.ANDON_TOKEN}`, 'content-type': 'application/octet-stream' };
  const upload = send(`${url}/api/artifacts`, { method: 'POST', headers: { ...headers, expect: '100-continue' } });
  await once(upload, 'continue');
  upload.write('first half');

  process.kill('SIGTERM');
  await eventually(async () => (await get('/readyz')).status === 503);
  await expect(fetch(`${url}/api/ready`)).rejects.toThrow('fetch failed');
  const [reply] = await once(upload.end(', second half'), 'response');
  const { hash } = (await json(reply)) as any;
  // The follower's open request does not hold it up.
  expect((await process).exitCode).toBe(0);
  expect(await (await fetch(`${apis[1]!.url}/api/artifacts/${hash}`, { headers })).text()).toBe(
    'first half, second half',
  );
  expect(await statusOf('api')).toMatchObject({ replicas: 1 });
});

it('finishes and signs its runs without one of three NATS servers', async () => {
  const bus = await connect(
    connectionOptionsOf(withLogin(owner.ANDON_NATS_URL!, 'engine', secrets.ANDON_NATS_ENGINE_PASSWORD!)),
  );
  const streams = await (
    await jetstream(bus).jetstreamManager()
  ).streams
    .list()
    .next()
    .finally(() => bus.close());
  expect(streams.map(({ config }) => config.num_replicas)).toEqual([3, 3, 3]);

  cluster.processes[0]!.kill('SIGKILL');
  reviewer = await startReviewer();
  await eventually(async () => (await api('runs?status=ready')).length === 3, 100_000);
  await eventually(async () => (await api('audit/checkpoint')).checkpoint);
});

it('ends a process whose password NATS no longer takes', async () => {
  const accounts = readFileSync(join(site.root, 'accounts.conf'), 'utf8');
  site.file('accounts.conf', accounts.replace('$ANDON_NATS_CODER_PASSWORD', 'rotated'));
  for (const server of cluster.processes) server.kill('SIGHUP');
  expect(await core.process).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Correct its login') });
});

it('is alive, and not ready, without any NATS server', async () => {
  await cluster.stop();
  await eventually(async () => (await reviewer.get('/readyz')).status === 503);
  expect(await api('ready')).toEqual({ code: 'not_ready', message: 'The API cannot use its bus.' });
  expect((await reviewer.get('/healthz')).status).toBe(200);
});
