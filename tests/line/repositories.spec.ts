import { CART_FILES, createSite, git, fixTotal, shell, TICKET, totalTest, wrote, type Site } from '@andon/testing';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

it("starts from a remote's default branch, not from a stale master", async () => {
  const remote = site.repo();
  git(remote, 'branch', 'master');
  git(remote, 'switch', '--create', 'develop');
  git(remote, 'commit', '--allow-empty', '--message=Move on');

  const run = await site.run(pathToFileURL(remote).href);
  expect([run.status, run.baseCommit]).toEqual(['ready', git(remote, 'rev-parse', 'develop')]);
  expect(git(remote, 'branch', '--list', 'andon*')).toBe('');
});

it('leaves uncommitted and unpushed work untouched, and says that the uncommitted part is not in the run', async () => {
  const repo = site.repo();
  git(repo, 'commit', '--allow-empty', '--message=Not pushed');
  site.file(join(repo, 'src/cart.js'), 'half an edit');
  site.file(join(repo, 'notes.txt'), 'untracked');
  const look = () => [
    git(repo, 'status', '--porcelain'),
    git(repo, 'rev-parse', 'HEAD'),
    readFileSync(join(repo, 'src/cart.js'), 'utf8'),
  ];
  const before = look();

  site.play();
  const { stdout, stderr } = await site.andon('run', TICKET, '--repo', repo, '--json');
  expect(JSON.parse(stdout)).toMatchObject({ status: 'ready', baseCommit: before[1], files: CART_FILES });
  expect(stderr).toMatch(/uncommitted/i);
  expect([look(), existsSync(join(repo, '.git/FETCH_HEAD'))]).toEqual([before, false]);
});

it('commits although hooks fail, there is no identity and signing would prompt', async () => {
  const repo = site.repo();
  const ran = join(site.root, 'hook-ran');
  for (const hook of ['pre-commit', 'commit-msg', 'reference-transaction', 'post-checkout']) {
    chmodSync(site.file(join(repo, '.git/hooks', hook), `#!/bin/sh\ntouch '${ran}'\nexit 1\n`), 0o755);
  }
  for (const setting of [
    ['commit.gpgSign', 'true'],
    ['gpg.program', 'false'],
    ['user.useConfigOnly', 'true'],
    ['user.name', ''],
  ])
    git(repo, 'config', ...setting);

  const run = await site.run(repo);
  expect([run.status, git(repo, 'rev-parse', run.branch!), existsSync(ran)]).toEqual([
    'ready',
    run.reviewedCommit,
    false,
  ]);
});

describe('a project whose tests need a dev dependency, with no andon.yaml and no .gitignore', () => {
  const project = (dependency: string) => ({
    'andon.yaml': null,
    'package.json': JSON.stringify({
      name: 'shop',
      scripts: { test: 'mkdir -p coverage && date > coverage/report && node --test' },
      devDependencies: { pens: dependency },
    }),
    'vendor/pens/package.json': '{ "name": "pens", "version": "1.0.0" }',
    'vendor/pens/index.js': 'exports.price = 3;\n',
    'test/one.test.js': totalTest('adds one pen', "[{ price: require('pens').price, quantity: 1 }]", 3),
  });

  it('is set up first, and nothing that setup or the tests wrote is in the commit', async () => {
    const run = await site.run(site.repo(project('file:vendor/pens')), {
      IMPLEMENT: [[...fixTotal(), shell('npm test && ls coverage node_modules'), wrote()]],
    });
    expect(run).toMatchObject({ status: 'ready', files: CART_FILES });
    expect(run.steps.slice(0, 2).map(({ summary }) => summary)).toEqual([
      'Setup passed.',
      'The base passes its checks.',
    ]);
    expect(site.model.from('IMPLEMENT').at(-1)?.text).toMatch(/coverage:\\nreport/);
  });

  it('stops as setup_failed, before any model call, when the dependency cannot be installed', async () => {
    const run = await site.run(site.repo(project('file:vendor/absent.tgz')));
    expect([run.reason?.code, site.model.requests.length]).toEqual(['setup_failed', 0]);
    expect(run.reason?.message).toContain('absent.tgz');
  });
});

it('names a test that already fails on the base', async () => {
  const run = await site.run(site.repo({ 'test/old.test.js': totalTest('gives a discount', '[]', -1) }));

  expect(run.steps[1]).toMatchObject({
    node: 'prepare:checks',
    summary: expect.stringMatching(/already fails.*gives a discount/s),
    checks: [{ command: 'node --test', exitCode: 1 }],
  });
});

it('runs eight tickets at once on one repository, each to its own branch', async () => {
  const repo = site.repo();
  site.play();
  const runs = await Promise.all(Array.from({ length: 8 }, () => site.json('run', TICKET, '--repo', repo)));

  expect(runs.map((run) => run.status)).toEqual(Array(8).fill('ready'));
  expect(git(repo, 'branch', '--format=%(refname:short)').split('\n')).toEqual([
    ...runs.map((run) => run.branch).sort(),
    'main',
  ]);
});

it('chooses another name when a branch is called andon', async () => {
  const repo = site.repo();
  git(repo, 'branch', 'andon');
  const run = await site.run(repo);
  expect([run.branch, git(repo, 'rev-parse', `andon-${run.id}`)]).toEqual([`andon-${run.id}`, run.reviewedCommit]);
});
