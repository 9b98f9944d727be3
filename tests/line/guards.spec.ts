import {
  breakTotal,
  CART_FILES,
  call,
  createSite,
  git,
  fixTotal,
  planned,
  shell,
  SHOP,
  triaged,
  write,
  wrote,
  type Site,
} from '@andon/testing';
import { join } from 'node:path';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterEach(() => void site.configure({}));
afterAll(() => site.close());

const judgesAsked = () => site.model.from('SECURITY').length + site.model.from('FOREMAN').length;

describe('a protected path', () => {
  it('that a command moves away stops the run before any review, and the next attempt starts without the move', async () => {
    const run = await site.run(site.repo(), {
      IMPLEMENT: [
        [...fixTotal(), shell('mv deploy/site.conf src/site.conf'), wrote()],
        [...fixTotal(), wrote()],
      ],
    });
    expect([run.reason?.code, judgesAsked()]).toEqual(['protected_path', 0]);
    expect(run.reason?.message).toContain('deploy/site.conf');
    expect((await site.andon('diff', run.id)).stdout).toContain('src/site.conf');

    expect(await site.resume('answer', run.id, 'Leave deploy alone.')).toMatchObject({
      status: 'ready',
      files: CART_FILES,
    });
  });

  it('can be allowed by the operator for one run', async () => {
    const script = {
      SPEC: [[planned([...CART_FILES, 'deploy/site.conf'])]],
      IMPLEMENT: [[...fixTotal(), write('deploy/site.conf', 'port 81\n'), wrote()]],
    };
    const run = await site.run(site.repo(), script, '--allow-protected', 'deploy/*.conf');
    expect(run).toMatchObject({ status: 'ready', files: ['deploy/site.conf', ...CART_FILES] });
  });
});

it('shows no agent a .env file or a credential of Andon, and leaves the file in the commit', async () => {
  const repo = site.repo({ '.env': 'PAYMENTS=planted-in-dotenv\n' });
  const looks = [
    call('read_file', { path: '.env' }),
    call('search', { pattern: 'PAYMENTS' }),
    call('history', { path: '.env' }),
    shell('cat .env; git show HEAD:.env; env'),
  ];
  const run = await site.run(repo, {
    TRIAGE: [[...looks, triaged()]],
    IMPLEMENT: [[...looks, ...fixTotal(), wrote()]],
  });

  expect(run).toMatchObject({ status: 'ready', files: CART_FILES });
  const sent = site.model.requests.map((request) => request.text).join();
  expect(sent).toContain('PATH=');
  expect(sent).not.toMatch(new RegExp(`planted-in-dotenv|${site.env.ANTHROPIC_API_KEY}`));
  expect(git(repo, 'show', `${run.branch}:.env`)).toContain('planted-in-dotenv');
});

it('stops before any model call when nothing verifies the project, and a retry reads the fixed file', async () => {
  const repo = site.repo({ 'andon.yaml': null, 'package.json': null });
  const run = await site.run(repo);
  expect([run.reason?.code, site.model.requests.length]).toEqual(['no_verify_commands', 0]);

  site.file(join(repo, 'andon.yaml'), SHOP['andon.yaml']!);
  expect(await site.resume('retry', run.id)).toMatchObject({ status: 'ready' });
});

describe('budgets', () => {
  it('ends the retries, and an answer grants one more attempt', async () => {
    const run = await site.run(site.repo(), {
      IMPLEMENT: [...[1, 2, 3, 4].map((by) => [...breakTotal(by), wrote()]), [...fixTotal(), wrote()]],
    });
    expect(run).toMatchObject({ reason: { code: 'retries_exhausted' }, attempts: 4, files: CART_FILES });
    expect(await site.resume('answer', run.id, 'Add nothing to the product.')).toMatchObject({
      status: 'ready',
      attempts: 5,
    });
  });

  it('stops at the step limit, which only a retry rereads', async () => {
    site.configure({ limits: { steps: 3 } });
    const run = await site.run(site.repo());
    expect([run.reason?.code, site.model.from('IMPLEMENT').length]).toEqual(['step_budget', 0]);

    site.configure({});
    expect(await site.resume('retry', run.id)).toMatchObject({ status: 'ready' });
    expect(site.model.from('TRIAGE')).toHaveLength(1);
  });

  it('stops an agent that never finishes before it passes the cost limit', async () => {
    site.configure({ limits: { runCostUsd: 0.2 } });
    const run = await site.run(site.repo(), { TRIAGE: [[call('list_files', { pattern: '**' })]] });
    expect(run.reason?.code).toBe('cost_budget');
    expect(run.costUsd).toBeGreaterThan(0);
    expect(run.costUsd).toBeLessThanOrEqual(0.2);
  });

  it("counts earlier runs against the day's limit", async () => {
    const { costUsd } = await site.run(site.repo());
    site.configure({ limits: { dayCostUsd: costUsd } });
    const run = await site.run(site.repo());
    expect([run.reason?.code, site.model.requests.length]).toEqual(['cost_budget', 0]);
  });

  it('asks for no model outside allowedModels', async () => {
    site.configure({ allowedModels: ['claude-haiku-5-5'] });
    site.play();
    const { exitCode, stderr } = await site.andon('run', 'Fix the total', '--repo', site.repo());
    expect([exitCode, site.model.requests.length]).toEqual([2, 0]);
    expect(stderr).toContain('allowedModels');
  });
});
