import { call, createSite, eventually, git, TICKET, triaged, type Site } from '@andon/testing';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

let site: Site;
let stack: { url: string; token: string };
let repo: string;
let start: object;

const UNSURE = { TRIAGE: [[triaged('needs_information')]] };

async function up() {
  await site.andon('up', '--detach');
  stack = await site.json<typeof stack>('status');
}

async function post(path: string, body: object, key?: string, { url, token } = stack) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(`${url}/api/${path}`, {
    method: 'POST',
    headers: key === undefined ? headers : { ...headers, 'Idempotency-Key': key },
    body: JSON.stringify(body),
  });
  return { ...(await response.json()), httpStatus: response.status };
}

const get = async (path: string) =>
  (await fetch(`${stack.url}/api/${path}`, { headers: { authorization: `Bearer ${stack.token}` } })).json();
const countRuns = async () => (await get('runs?limit=200')).length;
const countEvents = async (id: string, type: string) =>
  (await get(`events?run=${id}`)).events.filter((event) => event.type === type).length;
const atRest = (id: string) =>
  eventually(() => get(`runs/${id}`).then((run) => !['queued', 'running'].includes(run.status) && run));

beforeAll(async () => {
  site = await createSite();
  repo = site.repo();
  await up();
  const { source } = await site.run(repo, UNSURE);
  start = { ticket: TICKET, source, projectFile: { name: 'andon.yaml', text: 'verify: ["true"]\nsetup: []\n' } };
});
beforeEach(() => {
  site.configure({ projects: { shop: { repositories: [{ url: repo }] } } });
  site.play(UNSURE);
});
afterAll(() => site.close());

describe('a request with an Idempotency-Key', () => {
  it('starts one run, however often it reaches either of two replicas, and after a restart', async () => {
    const replica = site.andon('service', 'api', '--port', '0');
    let said = '';
    for (const stream of [replica.stdout, replica.stderr]) stream.on('data', (chunk) => (said += chunk));
    const other = { ...stack, url: await eventually(() => /http:\/\/[\d.]+:\d+/.exec(said)?.[0]) };
    const requests: [string, object, string][] = [
      ['runs', start, 'uploaded'],
      ['runs', { ...start, ref: 'SHOP-1' }, 'named'],
      ['tickets', { ticket: TICKET, project: 'shop' }, 'cloned'],
    ];
    const before = await countRuns();
    const ids = [];
    for (const request of requests) {
      const replies = await Promise.all([stack, other, stack, other].map((api) => post(...request, api)));
      expect(replies).toMatchObject(Array(4).fill({ httpStatus: 201, id: expect.stringMatching(replies[0].id) }));
      ids.push(replies[0].id);
      await post(`runs/${replies[0].id}/cancel`, {});
    }
    replica.kill();
    await Promise.all([replica, site.andon('down')]);
    await up();
    // Not even settings that would now refuse the request hide its run.
    site.configure({ executor: 'nobody' });
    for (const [index, request] of requests.entries())
      expect(await post(...request)).toMatchObject({ id: ids[index], status: 'cancelled' });
    expect(await countRuns()).toBe(before + 3);
  });

  it('is refused with another body or route, and is no concern of another caller', async () => {
    const { id } = await post('runs', start, 'mine');
    const reused = { httpStatus: 422, code: 'idempotency_key_reused' };
    expect(await post('runs', { ...start, ticket: 'Something else.' }, 'mine')).toMatchObject(reused);
    expect(await post(`runs/${id}/answer`, { text: 'Yes.' }, 'mine')).toMatchObject(reused);
    expect((await post('runs', start, '"mine"')).id).toBe(id);

    const { token } = await post('tokens', { name: 'robot', role: 'operator' });
    const theirs = await post('runs', start, 'mine', { ...stack, token });
    expect([theirs.httpStatus, theirs.id === id]).toEqual([201, false]);
  });

  it('leaves its key free when it is refused, and needs a key that can be read', async () => {
    expect((await post('runs', { ...start, workflow: 'unheard-of' }, 'fixed')).httpStatus).toBe(422);
    expect((await post('runs', start, 'fixed')).httpStatus).toBe(201);
    for (const key of ['', 'k'.repeat(256)])
      expect(await post('runs', start, key)).toMatchObject({
        httpStatus: 400,
        message: expect.stringContaining('Idempotency-Key'),
      });
  });

  it.each([
    ['answer', { text: 'With two pens.' }, 'run.answered', {}],
    ['retry', {}, 'run.retried', { overrides: { runCostUsd: 0.000001 } }],
  ])('is one %s, even when the run has stopped again', async (route, body, type, more) => {
    const { id } = await post('runs', { ...start, ...more });
    await atRest(id);
    const send = () => post(`runs/${id}/${route}`, body, route);
    const replies = [...(await Promise.all([send(), send()])), await atRest(id).then(send)];
    expect(replies.map(({ httpStatus }) => httpStatus)).toEqual([200, 200, 200]);
    expect(await countEvents(id, type)).toBe(1);
  });
});

it('has each command of the CLI take effect once, though the first answer to it is lost', async () => {
  const seen = new Set<string>();
  const lossy = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = method === 'POST' ? await buffer(request) : undefined;
    const kept = Object.entries(headers).filter(([name]) => /authorization|content-type|idempotency/.test(name));
    const reply = await fetch(stack.url + url, { method, body, headers: kept as never });
    const bytes = Buffer.from(await reply.arrayBuffer());
    if (method !== 'POST' || seen.has(url)) return void response.writeHead(reply.status).end(bytes);
    seen.add(url);
    if (url.startsWith('/api/runs')) await atRest(JSON.parse(String(bytes)).id);
    if (url.endsWith('answer')) response.writeHead(504).end('Gateway Timeout');
    else if (url.endsWith('retry')) response.writeHead(503).end('{"code":"engine_timeout","message":"Late."}');
    else response.destroy();
  }).listen(0, '127.0.0.1');
  await once(lossy, 'listening');
  Object.assign(site.env, { ANDON_URL: `http://127.0.0.1:${(lossy.address() as any).port}`, ANDON_TOKEN: stack.token });
  try {
    const before = await countRuns();
    // A new one, so that its base has to be uploaded.
    const repo = site.repo();
    const command = ['run', TICKET, '--repo', repo, '--detach', '--max-cost', '0.000001', '--idempotency-key', 'job-7'];
    const { id, exitCode } = await site.json(...command);
    // A job that runs again has fetched what is new.
    git(repo, 'tag', 'v2');
    expect([exitCode, (await site.json(...command)).id, await countRuns()]).toEqual([0, id, before + 1]);
    for (const args of [
      ['retry', id, '--max-cost', '5'],
      ['answer', id, 'With two pens.'],
      ['cancel', id],
    ])
      expect(await site.json(...args)).toMatchObject({ exitCode: 0, id });
    const types = ['run.retried', 'run.answered', 'run.cancelled'];
    expect([seen.size, ...(await Promise.all(types.map((type) => countEvents(id, type))))]).toEqual([5, 1, 1, 1]);
  } finally {
    Object.assign(site.env, { ANDON_URL: undefined, ANDON_TOKEN: undefined });
    lossy.close();
  }
});

it("keeps a run's own cap and model through retries, until a person raises the cap", async () => {
  site.play({ TRIAGE: [[{ ...call('list_files', { pattern: '**' }), usage: { output_tokens: 1000 } }]] });
  const price = { input: 1, output: 20, cacheRead: 1, cacheWrite: 1 };
  site.configure({ models: { 'auto-fast': 'small' }, prices: { small: price } });
  const { id } = await post('runs', { ...start, overrides: { runCostUsd: 0.1, model: 'auto-fast' } });
  const stopped = await atRest(id);
  expect(stopped.reason).toMatchObject({ code: 'cost_budget', message: expect.stringContaining('--max-cost') });
  expect(stopped.reason?.message.match(/Raise/g)).toHaveLength(1);

  expect((await post(`runs/${id}/retry`, {})).httpStatus).toBe(200);
  expect((await atRest(id)).costUsd).toBeLessThanOrEqual(0.1);
  expect(await post(`runs/${id}/retry`, { overrides: { runCostUsd: 21 } })).toMatchObject({
    httpStatus: 422,
    message: expect.stringContaining('limits.runCostUsd'),
  });
  for (const body of [{ overrides: { runCostUsd: 0.2 } }, {}]) {
    await post(`runs/${id}/retry`, body);
    const { costUsd } = await atRest(id);
    expect([costUsd > 0.1, costUsd <= 0.2]).toEqual([true, true]);
  }
  expect(new Set(site.model.requests.filter(({ runId }) => runId === id).map(({ body }) => body.model)).size).toBe(1);
});
