import type { AuditPage, RunView } from '@andon/protocol';
import { createSite, eventually, TICKET, triaged, type Site } from '@andon/testing';
import { Visitor } from './visitor';

// These change nothing.
const ONLY_ASK = ['POST /api/library/check', 'POST /api/library/explain'];
// A restart takes a forged log, which tests/audit has. Webhooks speak for people of a forge, whom tests/forge has.
const ELSEWHERE = /^POST \/api\/(audit\/restart|webhooks\/)/;

const SCORER = 'scorers/asks-well/scorer.md';
const SCORER_TEXT = `---
agents: [TRIAGE]
labels: [{ value: good, score: 1 }, { value: bad, score: 0 }]
passingScore: 1
samplingRate: 0
model: auto-fast
---
Is the question clear?
`;

let site: Site;
let local: Visitor;
let ada: Visitor;
const walked = new Set<string>();

beforeAll(async () => {
  site = await createSite();
  site.configure({ projects: { shop: { repositories: [{ url: site.repo() }] } } });
  await site.andon('up', '--detach');
  const { url, token } = await site.json<{ url: string; token: string }>('status');
  local = new Visitor(url, token);
  ada = new Visitor(url, (await local.ask('POST', '/api/tokens', { name: 'ada', role: 'admin' })).body.token);
});
afterAll(() => site.close());

const newestOf = async (type: string) =>
  ((await local.ask('GET', `/api/audit/events?type=${type}&limit=1`)).body as AuditPage).events[0];

/** Calls a route, and expects a new event of `type` in the caller's name by the time that it answers. */
async function act(route: string, type: string, { at = '', query = '', body = {} as object | string, by = ada } = {}) {
  const [method, template] = route.split(' ');
  const before = await newestOf(type);
  const headers = typeof body === 'string' ? { 'content-type': 'application/octet-stream' } : {};
  const reply = await by.ask(method, template.replace(/\{\w+\}/, at) + query, body, headers);
  expect([route, reply.status < 300 || reply.body]).toEqual([route, true]);
  const event = await newestOf(type);
  expect([route, event?.actor, event?.hash === before?.hash]).toEqual([route, 'token:ada', false]);
  walked.add(route);
  return reply.body;
}

const stopOf = (id: string) =>
  eventually(async () => ((await ada.ask('GET', `/api/runs/${id}`)).body as RunView).reason?.code, 200_000);

it('names who made a link, a token, a credential or a SQL login, and who signed out', async () => {
  const browser = new Visitor(ada.url);
  await browser.visit((await act('POST /api/auth/links', 'link.created')).path);
  await act('POST /api/auth/sign-out', 'session.ended', { by: browser });
  await act('POST /api/tokens', 'token.created', { body: { name: 'ci', role: 'viewer' } });
  await act('DELETE /api/tokens/{name}', 'token.revoked', { at: 'ci' });
  await act('PUT /api/credentials/{name}', 'credential.stored', { at: 'GITEA_TOKEN', body: { value: 'x'.repeat(20) } });
  await act('DELETE /api/credentials/{name}', 'credential.removed', { at: 'GITEA_TOKEN' });
  await act('POST /api/audit/sql-reader', 'sql_reader.issued');
});

it("names who ended a session, and who revoked an actor's tokens", async () => {
  const signIn = async () => new Visitor(ada.url).visit((await local.ask('POST', '/api/auth/links', {})).body.path);
  await Promise.all([signIn(), signIn()]);
  await act('DELETE /api/sessions/{id}', 'session.ended', { at: (await ada.ask('GET', '/api/sessions')).body[0].id });
  await act('DELETE /api/sessions', 'session.ended', { query: '?actor=user:local' });
  await ada.ask('POST', '/api/tokens', { name: 'ci', role: 'viewer' });
  await act('DELETE /api/tokens', 'token.revoked', { query: '?createdBy=token:ada' });
});

it('names who stored content, and who purged it', async () => {
  const { hash } = await act('POST /api/artifacts', 'artifact.uploaded', { body: 'Some content' });
  expect((await newestOf('artifact.uploaded')).data).toEqual({ artifact: hash });
  await act('POST /api/artifacts/{hash}/purge', 'artifact.purged', { at: hash, body: { reason: 'Not needed' } });
});

it('names who changed the library', async () => {
  const file = { path: SCORER, text: SCORER_TEXT };
  await act('POST /api/library/imports', 'library.imported', { body: { name: 'ours', source: 'ours', files: [file] } });
  await act('DELETE /api/library/imports/{name}', 'library.removed', { at: 'ours' });
  await act('PUT /api/library/definition', 'library.saved', { body: file });
  await act('DELETE /api/library/definition', 'library.reset', { query: `?path=${SCORER}` });
});

it('names who started, answered, retried, graded or cancelled a run', async () => {
  await ada.ask('PUT', '/api/library/definition', { path: SCORER, text: SCORER_TEXT });
  site.play({
    TRIAGE: [[triaged('needs_information', 'Which cart?')], [triaged()]],
    SPEC: [[{ status: 401 }], [{ hang: true }]],
  });
  const { id, source } = await act('POST /api/tickets', 'run.requested', { body: { ticket: TICKET, project: 'shop' } });
  expect(await stopOf(id)).toBe('needs_information');
  await act('POST /api/runs/{id}/answer', 'run.answered', { at: id, body: { text: 'The only one.' } });
  expect(await stopOf(id)).toBe('login_expired');
  await act('POST /api/runs/{id}/retry', 'run.retried', { at: id });
  await act('POST /api/runs/{id}/cancel', 'run.cancelled', { at: id });
  await act('POST /api/scores', 'score.requested', { body: { run: id, scorer: 'asks-well' } });
  await act('POST /api/runs', 'run.requested', { body: { ticket: TICKET, source } });
});

it('has thereby called every route that changes something', async () => {
  const { paths } = (await local.ask('GET', '/api/openapi.json')).body;
  const changing = Object.entries<object>(paths)
    .flatMap(([path, operations]) => Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`))
    .filter((route) => !route.startsWith('GET') && !ONLY_ASK.includes(route) && !ELSEWHERE.test(route));
  expect([...walked].sort()).toEqual(changing.sort());
});
