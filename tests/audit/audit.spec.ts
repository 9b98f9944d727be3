import { hashOf } from '@andon/audit';
import type { AuditPage, EventView, RunArtifact, RunView } from '@andon/protocol';
import { withDatabase } from '@andon/store';
import { append, query as runSql } from '@andon/store/testing';
import { createSite, eventually, git, GOOD_SCRIPT, fixTotal, TICKET, triaged, wrote, type Site } from '@andon/testing';
import canonicalize from 'canonicalize';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

// One installation goes through an audit, a purge and a forgery, so the tests depend on their order.

let site: Site;
let repo: string;
let ready: RunView;
let asking: RunView;
let delivery: ReturnType<Site['andon']>;
let api: { url: string; token: string };

const QUESTION = 'Something about the cart is wrong, writes a customer at 12 Elm Street.';
const parsed = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

function call(path: string, body?: object) {
  const headers = { authorization: `Bearer ${api.token}`, 'content-type': 'application/json' };
  return fetch(`${api.url}/api/${path}`, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
}
const get = async <T>(path: string, body?: object) => (await (await call(path, body)).json()) as T;
const search = async (query: string) => (await get<AuditPage>(`audit/events?limit=1000&${query}`)).events;
const purge = (hash: string) => call(`artifacts/${hash}/purge`, { reason: 'Personal data' });
const artifactsOf = (run: RunView) => get<RunArtifact[]>(`runs/${run.id}/artifacts`);
const exportTo = async (name: string) => site.file(name, await (await call('audit/export')).text());
const verify = (file: string, ...args: string[]) =>
  site.json<object>('audit', 'verify', file, '--key', 'andon.pub', ...args);

function asOwner<T>(work: Parameters<typeof withDatabase<T>>[1]) {
  const { port, password } = JSON.parse(readFileSync(join(site.root, 'home/servers/postgres/access.json'), 'utf8'));
  return withDatabase(`postgres://andon:${password}@127.0.0.1:${port}/andon`, work);
}

beforeAll(async () => {
  site = await createSite();
  repo = site.repo();
  site.configure({ projects: { shop: { repositories: [{ url: repo }] } } });
  await site.andon('up', '--detach', '--without', 'delivery');
  api = await site.json<typeof api>('status');
  site.play({ TRIAGE: [[triaged('needs_information', 'Which cart?')]] });
  asking = await site.json('run', QUESTION, '--repo', repo);
  ready = await site.run(repo, {}, '--project', 'shop', '--ref', 'SHOP-7', '--detach');
  site.file('andon.pub', (await site.andon('audit', 'key')).stdout);
  expect(asking.status).toBe('needs_human');
});
afterAll(async () => {
  delivery?.kill('SIGINT');
  await delivery;
  await site.close();
});

it("has a commit's check wait for the end of its delivery", async () => {
  const steps = () => search(`run=${ready.id}&type=step.*`);
  await eventually(async () => (await steps())[0]?.data.node === 'deliver', 200_000);
  const commit = String((await steps()).find(({ data }) => data.commit)!.data.commit);
  expect(await get(`commits/${ready.baseCommit}/attestation`)).toMatchObject({ code: 'no_attestation' });

  const check = site.andon('audit', 'check', commit, '--key', 'andon.pub');
  expect(String(await once(check.stderr, 'data'))).toContain('still delivering');
  delivery = site.andon('service', 'delivery');
  ready = await site.json('wait', ready.id);
  expect([ready, await check]).toMatchObject([{ status: 'ready', reviewedCommit: commit }, { exitCode: 0 }]);
});

it('signs the log without being asked', async () => {
  const unsigned = 'SELECT FROM events WHERE position > (SELECT coalesce(max(last_position), 0) FROM checkpoints)';
  expect(await asOwner((sql) => eventually(async () => (await runSql(sql, unsigned)).length === 0))).toBe(true);
});

it('exports every event right after a run, and verifies it without a home or a server', async () => {
  const exported = await site.andon('audit', 'export');
  site.file('first.jsonl', exported.stdout);
  const events = parsed(exported.stdout).filter((line) => line.hash);
  expect([exported.exitCode, events]).toEqual([0, (await search('')).reverse()]);

  const { ANDON_HOME } = site.env;
  site.env.ANDON_HOME = '/dev/null/home';
  const verdict = await verify('first.jsonl');
  site.env.ANDON_HOME = ANDON_HOME;
  expect(verdict).toMatchObject({ exitCode: 0, ok: true, events: events.length, runs: 2, readyCommits: 1 });
});

it('exits with 1 for an empty export, and with 2 for bad usage', async () => {
  site.file('empty.jsonl', '');
  const [empty, missing, keyless] = await Promise.all([
    verify('empty.jsonl'),
    verify('missing.jsonl'),
    site.andon('audit', 'verify', 'first.jsonl'),
  ]);
  expect([empty, missing]).toMatchObject([
    { exitCode: 1, code: 'empty' },
    { exitCode: 2, error: { code: 'bad_file' } },
  ]);
  expect(keyless).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--key') });
});

describe('a query', () => {
  it('filters by run, project, commit, actor, type and time', async () => {
    const all = await search('');
    const own = all.filter(({ runId }) => runId === ready.id);
    const { at } = own[10]!;
    const expected: [string, EventView[]][] = [
      [`run=${ready.id}`, own],
      ['project=shop', own],
      [`commit=${ready.reviewedCommit!.slice(0, 7)}`, own],
      [`commit=${ready.baseCommit}`, all.filter(({ runId }) => runId)],
      ['actor=engine&type=run.*', all.filter(({ actor, type }) => actor === 'engine' && type.startsWith('run.'))],
      ['type=run.readied', own.filter(({ type }) => type === 'run.readied')],
      [`since=${at}`, all.filter((event) => event.at >= at)],
      [`until=${at}`, all.filter((event) => event.at < at)],
    ];
    for (const [query, events] of expected) {
      expect([query, events.length > 0, await search(query)]).toEqual([query, true, events]);
    }
    expect(await search(`actor=${encodeURIComponent("' OR true --")}`)).toEqual([]);
    expect((await call('audit/events?actr=engine')).status).toBe(400);
  });

  it('pages without a gap', async () => {
    const first = await get<AuditPage>('audit/events?limit=5');
    const rest = await get<AuditPage>(`audit/events?limit=1000&cursor=${first.next}`);
    expect([[...first.events, ...rest.events], rest.next]).toEqual([await search(''), null]);
  });

  it('prints a table, JSON Lines or CSV, oldest first', async () => {
    const query = (...args: string[]) => site.andon('audit', 'query', '--run', ready.id, '--since', '1d', ...args);
    const [table, jsonl, csv] = await Promise.all([query(), query('--json', '--limit', '3'), query('--format', 'csv')]);
    expect(table.stdout).toMatch(/^TIME +STREAM.*\n.* run\.requested +user:local .*ref=SHOP-7/);
    expect(parsed(jsonl.stdout)).toEqual((await search(`run=${ready.id}`)).slice(0, 3).reverse());
    expect(csv.stdout.split('\n')).toHaveLength(ready.seq + 1);
  });

  it('shows a run as it stood at any event', async () => {
    const early = await site.json('show', ready.id, '--at', '1');
    expect(early).toMatchObject({ status: 'queued', seq: 1, steps: [], reviewedCommit: null, costUsd: 0 });
    expect(await get(`runs/${ready.id}/at/${ready.seq}`)).toEqual(await get(`runs/${ready.id}`));
    expect((await call(`runs/${ready.id}/at/${ready.seq + 1}`)).status).toBe(400);
  });
});

it('gives SQL a role that reads the views and nothing else, until the next password', async () => {
  const odd = { type: 'note.made', at: ready.createdAt, actor: 'test', data: { text: '\0 and \\u0000' } };
  await asOwner((database) =>
    database.exclusively('log', (sql) => append(sql, { stream: 'odd', after: undefined, events: [odd] })),
  );
  const { stdout: url } = await site.andon('audit', 'sql');
  await withDatabase(url, async (sql) => {
    expect(await runSql(sql, `SELECT data FROM audit_events WHERE stream = 'odd'`)).toEqual([
      { data: { text: '\uFFFD and \\u0000' } },
    ]);
    expect(await runSql(sql, `SELECT * FROM audit_runs WHERE project = 'shop'`)).toMatchObject([
      { run_id: ready.id, ref: 'SHOP-7', base_commit: ready.baseCommit, ready_commit: ready.reviewedCommit },
    ]);
    const steps = await runSql(sql, 'SELECT node, attempt, outcome FROM audit_steps WHERE run_id = $1 ORDER BY step', [
      ready.id,
    ]);
    expect(steps).toEqual(ready.steps.map(({ node, attempt, outcome }) => ({ node, attempt, outcome })));
    expect(await runSql(sql, `SELECT refused FROM audit_guards WHERE guard = 'protected_path'`)).toContainEqual({
      refused: false,
    });
    for (const statement of [
      'SELECT FROM artifact_chunks',
      'SELECT FROM step_role',
      'DELETE FROM audit_events',
      `SELECT purge_artifact('x')`,
      `SELECT file_artifact('x', 0, '{}')`,
    ]) {
      await expect(runSql(sql, statement)).rejects.toThrow('permission denied');
    }
  });
  await call('audit/sql-reader', {});
  await expect(withDatabase(url, (sql) => runSql(sql, 'SELECT'))).rejects.toThrow('password authentication failed');
  expect(await search('type=sql_reader.issued')).toHaveLength(2);
});

describe('an attestation', () => {
  const check = (commit: string, ...args: string[]) =>
    site.json<object>('audit', 'check', commit, '--key', 'andon.pub', ...args);

  it("is found from a branch's head alone, and for no other commit", async () => {
    const head = git(repo, 'rev-parse', ready.branch!).trim();
    const [found, base] = await Promise.all([check(head), check(ready.baseCommit)]);
    const models = expect.arrayContaining([
      { node: 'gate', model: ready.steps.find(({ node }) => node === 'gate')!.model },
    ]);
    const predicate = {
      run: ready.id,
      ticket: { ref: 'SHOP-7' },
      models,
      checks: [{ command: 'node --test', exitCode: 0 }],
    };
    expect(found).toMatchObject({ exitCode: 0, statement: { predicate } });
    expect(base).toMatchObject({ exitCode: 1, error: { code: 'no_attestation' } });
    expect(await get(`runs/${asking.id}/attestation`)).toMatchObject({ code: 'no_attestation' });
  });

  it('is printed for a run, and vouches for no other commit', async () => {
    const { stdout } = await site.andon('audit', 'attest', ready.id);
    expect(JSON.parse(stdout)).toEqual(await get(`commits/${ready.reviewedCommit}/attestation`));
    const refused = await check(ready.baseCommit, '--attestation', site.file('attestation.json', stdout));
    expect(refused).toMatchObject({ exitCode: 1, error: { message: expect.stringContaining('another commit') } });
  });
});

describe('a purge', () => {
  it('is one event, takes the content out of the database, and keeps it out', async () => {
    const { hash } = (await artifactsOf(asking)).find(({ kind }) => kind === 'ticket')!;
    expect(await site.json('audit', 'purge', hash, '--reason', 'An address')).toMatchObject({ alreadyPurged: false });
    expect(await (await purge(hash)).json()).toMatchObject({ alreadyPurged: true });
    expect(await search('type=artifact.purged')).toMatchObject([
      { runId: null, actor: 'user:local', data: { artifact: hash, reason: 'An address' } },
    ]);
    const again = await call('runs', { ticket: QUESTION, source: asking.source });
    expect([again.status, (await call(`artifacts/${hash}`)).status]).toEqual([410, 410]);
    const holding = `SELECT FROM artifact_chunks WHERE position('Elm Street'::bytea IN content) > 0`;
    expect(await asOwner((sql) => runSql(sql, holding))).toEqual([]);
  });

  it('stops a run that needs the content, and no model is asked', async () => {
    site.model.play(GOOD_SCRIPT);
    await call(`runs/${asking.id}/answer`, { text: 'The only one.' });
    const run = await site.json('wait', asking.id);
    expect(run).toMatchObject({ status: 'needs_human', reason: { message: expect.stringContaining('purged') } });
    expect(site.model.requests).toEqual([]);
  });

  it('leaves every reader working, and the log verifying', async () => {
    for (const { hash, kind } of await artifactsOf(ready)) {
      expect([kind, (await purge(hash)).status]).toEqual([kind, kind === 'brief' || kind === 'skill' ? 409 : 200]);
    }
    const readers = [
      ['show', ready.id],
      ['runs'],
      ['diff', ready.id],
      ['logs', ready.id],
      ['audit', 'artifacts', ready.id],
    ];
    for (const { exitCode, stdout, stderr, command } of await Promise.all(readers.map((args) => site.andon(...args)))) {
      expect({ command, exitCode, said: stdout + stderr }).toEqual({
        command,
        exitCode: 0,
        said: expect.stringContaining('purged'),
      });
      expect(stdout).not.toContain(TICKET.slice(0, 20));
    }
    expect(await get(`repositories/${ready.source.key}/bases`)).toEqual([]);
    expect((await call(`runs/${ready.id}/attestation`)).status).toBe(200);
    expect(await verify(await exportTo('purged.jsonl'), '--earlier', 'first.jsonl')).toMatchObject({ exitCode: 0 });
  });

  it('stops no later run whose steps report the same words', async () => {
    site.play({ IMPLEMENT: [[...fixTotal('// Again\n'), wrote()]] });
    const run = await site.json('run', 'Count the pens.', '--repo', site.repo({ 'README.md': 'Another base\n' }));
    expect(run).toMatchObject({ status: 'ready', reason: null });
  });
});

describe("a database's owner who recomputes a chain", () => {
  it('cannot have signing restarted beforehand', async () => {
    expect(await get('audit/restart', { reason: 'Just in case' })).toMatchObject({ code: 'log_intact' });
  });

  it('gets no attestation, and an export that names the event', async () => {
    const events = (await search(`run=${ready.id}`)).reverse();
    await asOwner(async (sql) => {
      await runSql(sql, 'ALTER TABLE events DISABLE TRIGGER append_only');
      let previousHash = events[3]!.hash;
      for (const event of events.slice(4)) {
        const body = { ...event, hash: undefined, previousHash, ...(event.seq === 5 && { actor: 'user:eve' }) };
        previousHash = hashOf(body)!;
        const values = [canonicalize(body), previousHash, ready.id, event.seq];
        await runSql(sql, 'UPDATE events SET body = $1, hash = $2 WHERE stream = $3 AND seq = $4', values);
      }
    });
    expect(await get(`runs/${ready.id}/attestation`)).toMatchObject({ code: 'log_contradicted' });
    const { exitCode, stdout, stderr } = await site.andon('audit', 'export');
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`event 5 of ${ready.id}`)]);
    const event = { stream: ready.id, seq: 5 };
    expect(await verify(site.file('forged.jsonl', stdout))).toMatchObject({ exitCode: 1, code: 'recomputed', event });
  });

  it('is still exposed once an admin has had the log signed anew', async () => {
    expect(await site.json('audit', 'restart', '--reason', 'Go on')).toMatchObject({ exitCode: 0, epoch: 2 });
    expect(await search('type=signing.restarted')).toMatchObject([{ actor: 'user:local', data: { reason: 'Go on' } }]);
    const file = await exportTo('anew.jsonl');
    expect(await Promise.all([verify(file), verify(file, '--epoch', '2', '--earlier', 'first.jsonl')])).toMatchObject([
      { exitCode: 1, code: 'signed_anew' },
      { exitCode: 1, code: 'contradicts_earlier', event: { stream: ready.id, seq: 5 } },
    ]);
  });
});
