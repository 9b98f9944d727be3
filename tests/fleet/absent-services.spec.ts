import { createSite, eventually, type Site } from '@andon/testing';
import { heard } from '../cli/observe';

// The tests follow one another on a stack that starts without its scorer and signer.

let site: Site;
let run: { id: string };
let api: { url: string; token: string };
const started: ReturnType<Site['andon']>[] = [];

async function call(path: string, body?: object) {
  const headers = { authorization: `Bearer ${api.token}`, 'content-type': 'application/json' };
  const response = await fetch(`${api.url}/api/${path}`, {
    method: body ? 'POST' : 'GET',
    headers,
    body: JSON.stringify(body),
  });
  return { status: response.status, ...((await response.json()) as object) };
}

const absent = (service: string) => ({
  status: 503,
  code: `${service}_unreachable`,
  message: expect.stringContaining(`andon service ${service}`),
});

async function startService(name: string) {
  const service = site.andon('service', name);
  started.push(service);
  const said = heard(service.stderr);
  await eventually(() => said().includes('is up'));
  return { service };
}

beforeAll(async () => {
  site = await createSite();
  await site.andon('up', '--detach', '--without', 'scorer', 'signer');
  api = await site.json('status');
  run = await site.run(site.repo());
});
afterAll(async () => {
  for (const service of started) service.kill('SIGINT');
  await Promise.all(started);
  await site.close();
});

it('finishes runs, and shows which services are missing', async () => {
  const { services } = await site.json<any>('status');
  expect(services.filter(({ replicas }) => replicas === 0).map(({ name }) => name)).toEqual(['scorer', 'signer']);
  expect(run).toMatchObject({ status: 'ready' });
});

it('names the signer in place of anything signed', async () => {
  for (const path of ['audit/status', 'audit/key', 'audit/checkpoint', 'audit/export', `runs/${run.id}/attestation`])
    expect(await call(path)).toEqual(absent('signer'));
  expect(await call('audit/restart', { reason: 'None' })).toEqual(absent('signer'));
  const { exitCode, stdout, stderr } = await site.andon('audit', 'export');
  expect([exitCode === 0, stdout, stderr]).toEqual([false, '', expect.stringContaining('signer service')]);
});

it('names the scorer in place of a grade, and still shows the scores', async () => {
  expect(await call('scores', { run: run.id })).toEqual(absent('scorer'));
  expect(await call('scores')).toMatchObject({ status: 200, scores: [] });
});

it('signs what came before, once a signer starts', async () => {
  await startService('signer');
  site.file('andon.pub', (await site.andon('audit', 'key')).stdout);
  const file = site.file('log.jsonl', (await site.andon('audit', 'export')).stdout);
  expect(await site.json('audit', 'verify', file, '--key', 'andon.pub')).toMatchObject({ ok: true, readyCommits: 1 });
});

it("passes on the scorer's refusals, and waits no longer for one that has died", async () => {
  const { service } = await startService('scorer');
  expect(await call('scores', { run: run.id, scorer: 'none' })).toMatchObject({ status: 404, code: 'unknown_scorer' });

  site.play({ CUSTOM: [[{ hang: true }]] });
  const grading = call('scores', { run: run.id });
  await eventually(() => site.model.from('CUSTOM').length > 0);
  service.kill('SIGKILL');
  expect(await grading).toEqual(absent('scorer'));
});
