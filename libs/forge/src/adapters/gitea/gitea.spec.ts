import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { connectForge } from '../../forges';

const RUN = '/acme/shop/actions/runs/3';
const WEB = 'https://forge.example';

// As each server's source writes its reply. A status counts a run's jobs from 0.
it.each([
  ['Gitea', { total_count: 2, jobs: [70, 71].map((id, index) => ({ id, html_url: `${WEB}${RUN}/jobs/${index}` })) }],
  ['Forgejo', [70, 71].map((id) => ({ id, run_id: 9, name: `job ${id}`, status: 'failure' }))],
])("finds a failed job's log on %s", async (_name, jobs) => {
  const status = {
    id: 1,
    context: 'ci / test (push)',
    status: 'failure',
    description: 'Failing after 2s',
    updated_at: '2026-01-02T03:04:05Z',
  };
  const replies: Record<string, unknown> = {
    'commits/abc/status': { statuses: [{ ...status, target_url: `${RUN}/jobs/1` }] },
    'actions/runs': { workflow_runs: [{ id: 9, html_url: WEB + RUN }] },
    'actions/runs/9/jobs': jobs,
  };
  const server = createServer(({ url = '' }, response) => {
    const path = url.replace(/^.*?\/shop\/|\?.*/g, '');
    if (path in replies) response.setHeader('content-type', 'application/json').end(JSON.stringify(replies[path]));
    else response.setHeader('content-type', 'text/plain').end(`Text of ${path}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const apiUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v1`;
  const forge = await connectForge({ forge: 'gitea', apiUrl, name: 'acme/shop' }, { GITEA_TOKEN: 'token' });

  expect(await forge.failedChecks('abc').finally(() => server.close())).toEqual([
    { name: status.context, url: `${WEB}${RUN}/jobs/1`, log: 'Failing after 2s\nText of actions/jobs/71/logs' },
  ]);
});
