import { startServers } from '@andon/embedded';
import { packageRoot, version } from '@andon/home';
import { createSite, eventually, type Site } from '@andon/testing';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { execa } from 'execa';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { andonWith } from '../cli/observe';
import { KEYS } from './formats/keys';

const FORMATS = join(packageRoot, 'tests/fleet/formats');
const releases = readdirSync(FORMATS).flatMap((name) => /^(.*)\.sql$/.exec(name)?.[1] ?? []);
const read = (name: string) => readFileSync(join(FORMATS, name), 'utf8');
const refused = (exitCode: number, text: string) => ({ exitCode, stderr: expect.stringContaining(text) });

/** What a release said of a run, without its wording, which may improve. */
const factsOf = ({ reason, notes: _notes, steps, ...run }: any) => ({
  ...run,
  reason: reason && { code: reason.code },
  steps: steps.map(({ summary: _summary, notes: _notes, ...step }) => step),
});

const folder = mkdtempSync(join(tmpdir(), 'andon-formats-'));
let server: { databaseUrl: string; stop(): Promise<void> };
let databases = 0;

async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(sql).finally(() => client.end());
}

async function newDatabase(sql = '') {
  const name = `database_${++databases}`;
  await query(server.databaseUrl, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(server.databaseUrl), { pathname: name }).href;
  await query(url, sql);
  return url;
}

/** Starts the stack of a home, and gives a way to read its API. */
async function open(site: Site, env = {}) {
  const { stdout, stderr } = await andonWith(site, { env }, 'up', '--detach', '--json');
  const { url, token } = JSON.parse(stdout);
  if (!url) throw new Error(stderr);
  return async (path: string): Promise<any> =>
    (await fetch(`${url}/api/${path}`, { headers: { authorization: `Bearer ${token}` } })).json();
}

beforeAll(async () => {
  server = await startServers(folder, { postgres: true, nats: false });
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

/** A version that ends in `-dev` is still changing its format, and gets its dump as it is released. */
const latest = version.endsWith('-dev') ? '0.1.0' : version;

it('has a dump of the latest release', () => {
  expect(releases).toContain(latest);
});

describe.each(releases)('the database of release %s', (release) => {
  const runs: any[] = JSON.parse(read(`${release}.json`));
  const dump = read(`${release}.sql`);
  let site: Site;
  let api: Awaited<ReturnType<typeof open>>;

  beforeAll(async () => {
    site = await createSite({}, { ...KEYS, ANDON_DATABASE_URL: await newDatabase(dump) });
    api = await open(site);
  });
  afterAll(() => site.close());

  it('migrates, and folds to the same runs', async () => {
    // Else the read models in the dump would answer, and nothing would be folded.
    const rebuilt = await site.andon('service', 'engine', '--rebuild');
    expect(rebuilt).toMatchObject({ stdout: expect.stringContaining(`of ${runs.length} runs`), stderr: '' });

    const atRest = runs.filter(({ status }) => status !== 'running');
    expect(atRest.length).toBeGreaterThan(3);
    const listed = await api('runs');
    for (const run of atRest) {
      expect(await api(`runs/${run.id}`)).toMatchObject(factsOf(run));
      const { id, status, title, costUsd, createdAt } = run;
      expect(listed).toContainEqual(expect.objectContaining({ id, status, title, costUsd, createdAt }));
    }
  });

  it('finishes the run that was in flight, and signs on', async () => {
    const { id } = runs.find(({ status }) => status === 'running');
    await eventually(async () => (await api('status')).activeRuns === 0);
    expect(await api(`runs/${id}`)).toMatchObject({ status: 'ready' });
    expect(await api('audit/status')).toMatchObject({ epoch: 1, contradiction: null });
  });

  it('holds only events that the published schema describes', async () => {
    const ajv = new Ajv2020({ validateFormats: false, strictTypes: false });
    ajv.compile(JSON.parse(readFileSync(join(packageRoot, 'schemas/events.schema.json'), 'utf8')));
    const events = (await api('events')).events.filter(({ runId }) => runId);
    expect(events.length).toBeGreaterThan(200);
    for (const event of events)
      expect([ajv.validate(`urn:andon:event:${event.type}:${event.version}`, event), ajv.errors]).toEqual([true, null]);
  });

  if (release === version)
    it('is in the present format (if not, record it again: see formats/record.ts)', async () => {
      const { rows } = await query(site.env.ANDON_DATABASE_URL!, 'SELECT name FROM migrations');
      expect(rows.filter(({ name }) => !dump.includes(`'${name}'`))).toEqual([]);
    });

  if (release !== latest) return;

  it('is backed up while it serves, and restored to a new home with the same runs, tokens and credentials', async () => {
    const env = { ANDON_HOME: join(site.root, 'restored'), ANDON_DATABASE_URL: undefined };
    const there = (...args: string[]) => andonWith(site, { env }, ...args);
    const { file, notIncluded } = await site.json<any>('backup', 'andon.dump');
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(notIncluded).toContain(join(site.env.ANDON_HOME!, 'token'));

    expect(JSON.parse((await there('restore', file, '--json')).stdout)).toMatchObject({ runs: runs.length });
    try {
      const restored = await open(site, env);
      const ofRuns = runs.flatMap(({ id }) => [`runs/${id}`, `events?run=${id}`]);
      for (const path of ['runs', 'tokens', 'credentials', ...ofRuns]) {
        const [now, then] = await Promise.all([restored(path), api(path)]);
        expect(now.events ?? now).toEqual(then.events ?? then);
      }
      expect(await restored('tokens')).toMatchObject([{ name: 'auditor' }]);
      expect(await restored('audit/status')).toMatchObject({ epoch: 1, contradiction: null });
      expect(await there('backup', 'again.dump')).toMatchObject({ exitCode: 0 });
    } finally {
      await there('down');
    }
  });

  it('overwrites neither a file nor a database, and restores nothing but a backup', async () => {
    expect(await site.andon('backup', 'andon.dump')).toMatchObject(refused(2, 'is not overwritten'));
    expect(await site.andon('restore', 'andon.dump')).toMatchObject(refused(2, 'never overwritten'));
    expect(await site.andon('restore', site.file('empty', ''))).toMatchObject(refused(2, 'cannot be restored'));
  });

  it('restores nothing of a backup that was cut short, and backs up no empty database', async () => {
    const env = { ANDON_DATABASE_URL: await newDatabase() };
    const whole = readFileSync(join(site.root, 'andon.dump'));
    writeFileSync(join(site.root, 'cut.dump'), whole.subarray(0, whole.length * 0.9));
    expect(await andonWith(site, { env }, 'restore', 'cut.dump')).toMatchObject(refused(1, 'Nothing was restored'));
    expect(await andonWith(site, { env }, 'backup', 'empty.dump')).toMatchObject(refused(2, 'no event'));
    expect(existsSync(join(site.root, 'empty.dump'))).toBe(false);
  });

  it("does not pass a backup in which a run's event is missing", async () => {
    const gapped = await newDatabase(
      dump.replace(new RegExp(`^INSERT INTO public.events .*'${runs[0].id}', 3, .*`, 'm'), ''),
    );
    await execa('pg_dump', ['--format=custom', `--file=${join(site.root, 'gapped.dump')}`, gapped]);
    const restoring = andonWith(site, { env: { ANDON_DATABASE_URL: await newDatabase() } }, 'restore', 'gapped.dump');
    expect(await restoring).toMatchObject(refused(1, `${runs[0].id} is broken at event 4`));
  });

  it('is refused once a later release has migrated it', async () => {
    await query(site.env.ANDON_DATABASE_URL!, `INSERT INTO migrations (timestamp, name) VALUES (9, 'Later9')`);
    expect(await site.andon('service', 'engine')).toMatchObject(refused(2, 'A newer release'));
  });
});
