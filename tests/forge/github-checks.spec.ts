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

  failed.log = `${log}\n##[error]Process completed with exit code 1.\n${'Post job cleanup.\n'.repeat(5000)}`;
  expect((await forge.failedChecks(head_sha))[0].log).toContain('Two tests failed\n##[error]');
  await github.close();
});

it.each([
  ['only forbids deleting and forcing', { rules: ['deletion', 'non_fast_forward'] }, false],
  ['only forbids making the branch', { rules: ['creation'] }, false],
  ['Andon may bypass', { rules: ['update'], bypass: 'always' }, false],
  ['Andon is exempt from', { rules: ['update'], bypass: 'exempt' }, false],
  ['Andon may bypass only in a pull request', { rules: ['update'], bypass: 'pull_requests_only' }, true],
  ['bars updates', { rules: ['deletion', 'update'] }, true],
])('reads a ruleset that %s', async (_name, ruleset, isBarred) => {
  const github = await startGitHub();
  const repo = await github.create('shop', SHOP);
  const forge = await connectForge(repo.repository, github.env);
  repo.git('branch', 'andon/one', 'main');
  repo.hosted.rulesets.push({ pattern: '**', ...ruleset });
  expect(await forge.isProtected('andon/one')).toBe(isBarred);
  repo.hosted.protectedBranches.push('andon/one');
  expect(await forge.isProtected('andon/one')).toBe(true);
  await github.close();
});

it('says that an edit is unknown when GraphQL is refused, and waits when it is only away', async () => {
  const github = await startGitHub();
  const repo = await github.create('shop', SHOP);
  const forge = await connectForge(repo.repository, github.env);
  const issue = await forge.issue(await repo.openIssue('outsider', 'Title'));
  const answers = [
    new Answer(403, { message: 'Forbidden' }),
    new Answer(200, { data: { node: null }, errors: [{ type: 'FORBIDDEN' }] }),
    new Answer(200, { errors: [{ type: 'RATE_LIMITED' }] }),
    new Answer(502),
  ];
  github.server.faults.set(
    'POST /graphql',
    answers.map((answer) => () => answer),
  );
  for (const expected of ['unknown', 'unknown', 'limited', 'unavailable', 'none'])
    expect(await forge.lastEdit(1, issue).catch(({ kind }) => kind)).toBe(expected);
  await github.close();
});
