import { runViewSchema } from '@andon/protocol';
import { createSite, TICKET, type Site } from '@andon/testing';

let site: Site;
let url: string;
let token: string;

beforeAll(async () => {
  site = await createSite();
  await site.andon('up', '--detach');
  ({ url, token } = await site.json<{ url: string; token: string }>('status'));
});
afterAll(() => site.close());

async function ask(path: string, body?: string) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(url + path, { method: body === undefined ? 'GET' : 'POST', headers, body });
  return { status: response.status, body: await response.json() };
}

it('gives a run in its published shape', async () => {
  const { id } = await site.run(site.repo());
  const { body } = await ask(`/api/runs/${id}`);
  expect(runViewSchema.strict().parse(body)).toMatchObject({ id, status: 'ready', ticket: TICKET });
  expect(await ask(`/api/runs/${id}/cancel`, '')).toMatchObject({ status: 409, body: { code: 'wrong_state' } });
});

it.each(
  [
    ['/api/runs/run-0000000000', undefined, 404, 'no such run'],
    ["/api/runs/'%00", undefined, 404, 'no such run'],
    ['/api/runs?limit=0', undefined, 400, 'limit'],
    [`/api/artifacts/${'0'.repeat(64)}`, undefined, 404, 'no artifact'],
    ['/api/runs', '{', 400, 'JSON'],
    ['/api/runs', '{"ticket":" "}', 400, 'The ticket is empty'],
    ['/api/runs', `"${'x'.repeat(6e6)}"`, 413, 'too large'],
  ].map(([path, body, status, cause]) => ({
    path: String(path),
    body: body as string | undefined,
    status,
    cause: String(cause),
  })),
)('refuses $path with $status: $cause', async ({ path, body, status, cause }) => {
  expect(await ask(path, body)).toMatchObject({ status, body: { message: expect.stringContaining(cause) } });
});

it("stores a ticket without Andon's own credentials", async () => {
  site.play();
  const run = await site.json(
    'run',
    `It fails with ${site.env.ANTHROPIC_API_KEY} and ${token}.`,
    '--repo',
    site.repo(),
  );
  expect(run.ticket).toBe('It fails with [secret removed] and [secret removed].');
});

it('refuses an andon.yaml that would put one of them in the log', async () => {
  const repo = site.repo({ 'andon.yaml': `env: { KEY: ${site.env.ANTHROPIC_API_KEY} }\n` });
  expect(await site.andon('run', TICKET, '--repo', repo)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('holds a credential'),
  });
});
