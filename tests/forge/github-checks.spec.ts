import { connectForge } from '@andon/forge';
import { SHOP } from '@andon/testing';
import { Answer, startGitHub } from './github';

it("reads the end of a failed job's log, with or without the right to read checks, and waits for other checks only so long", async () => {
  const github = await startGitHub();
  const repo = await github.create('shop', SHOP);
  const forge = await connectForge(repo.repository, github.env);
  const head_sha = repo.git('rev-parse', 'main');
  const log = `${'noise\n'.repeat(10_000)}Two tests failed`;
  const failed = {
    id: 1,
    head_sha,
    name: 'test',
    status: 'completed',
    conclusion: 'failure',
    app: { slug: 'github-actions', owner: {} },
    log,
  };
  repo.hosted.checkRuns.push(Object.assign(failed, { completed_at: new Date().toISOString() }), {
    id: 2,
    head_sha,
    name: 'approval',
    status: 'waiting',
  });
  expect(await forge.failedChecks(head_sha)).toEqual([]);

  Object.assign(failed, { completed_at: new Date(Date.now() - 31 * 60_000).toISOString() });
  const expected = [{ name: 'test', log: `[…]\n${log.slice(-20_000)}` }];
  expect(await forge.failedChecks(head_sha)).toMatchObject(expected);
  github.server.faults.set('GET ~/commits/{ref}/check-runs', [
    () => new Answer(403, { message: 'Resource not accessible' }),
  ]);
  expect(await forge.failedChecks(head_sha)).toMatchObject(expected);
  await github.close();
});
