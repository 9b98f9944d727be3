import type { RunView } from '@andon/protocol';
import {
  CART_FILES,
  createSite,
  git,
  fixTotal,
  planned,
  shell,
  type Site,
  TICKET,
  triaged,
  write,
  wrote,
} from '@andon/testing';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { andonWith, inTerminal } from './observe';

let site: Site;
beforeAll(async () => (site = await createSite()));
afterAll(() => site.close());

describe('a ready run whose texts hold terminal controls', () => {
  const trap = (name: string) => `${name}\x1b]0;title\x07\x1b[2J\x9b2J\u202e`;
  const content = `${trap('content')}\r\nsecond line\r\n`;
  const file = 'notes/\u202egnp.txt';
  let repo: string;
  let run: RunView;
  let live: string;

  beforeAll(async () => {
    repo = join(site.root, '\u202e\x1b[2J');
    renameSync(site.repo(), repo);
    site.play({
      TRIAGE: [[triaged('confirmed', trap('summary'))]],
      SPEC: [[planned(['src/cart.js', 'test/quantity.test.js', file])]],
      IMPLEMENT: [[...fixTotal(), write(file, content), wrote()]],
    });
    live = (await inTerminal(site, 'run', trap('ticket'), '--repo', repo)).stdout;
    run = await site.json('show', site.model.requests[0]!.runId);
  });

  function expectInert(output: string) {
    const withoutOwnControls = output.replace(/\p{Cc}\[([\d;]*m|A|K|\?7[lh])|[\r\n\t]/gu, '');
    expect(withoutOwnControls).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(output).toContain('\\u202e');
  }

  it('ends with its branch and the next command', () => {
    expect(run.status).toBe('ready');
    expect(live).toMatch(new RegExp(`Branch +andon/${run.id}.*Next: .*andon diff ${run.id}`, 's'));
    expectInert(live);
  });

  it.each(['show', 'diff', 'logs', 'wait', 'runs'])('stays text in %s, plain and as JSON', async (name) => {
    const args = name === 'runs' ? [name] : [name, run.id];
    for (const { exitCode, stdout } of [await inTerminal(site, ...args), await site.andon(...args, '--json')]) {
      expect(exitCode).toBe(0);
      expectInert(stdout);
    }
  });

  it('stays text in events and in the command that checkout suggests', async () => {
    expectInert((await site.andon('events', run.id, '--json')).stdout);
    expectInert((await inTerminal(site, 'checkout', run.id)).stdout);
    expect((await site.andon('events', run.id)).stdout.split('\n')).toHaveLength(run.seq);
  });

  it('gives a file a patch that applies byte for byte', async () => {
    const patch = join(site.root, 'fix.patch');
    await andonWith(site, { stdout: { file: patch } }, 'diff', run.id);
    git(repo, 'apply', '--index', patch);
    expect(git(repo, 'write-tree')).toBe(git(repo, 'rev-parse', `${run.branch}^{tree}`));
    expect(await site.json('diff', run.id)).toMatchObject({ reviewed: true, diff: readFileSync(patch, 'utf8') });
  });

  it('is found by the start of its id', async () => {
    expect(await site.json('show', run.id.slice(4, 9))).toMatchObject({ id: run.id, ticket: 'ticket]0;title[2J2J' });
    expect(await site.json('show', 'run-zzz')).toMatchObject({ exitCode: 2, error: { code: 'unknown_run' } });
  });

  it('gives the log of one step', async () => {
    const { steps } = await site.json<any>('logs', run.id, '--step', 'verify');
    expect(steps).toEqual([{ node: 'verify', attempt: 1, outcome: 'passed', log: expect.stringContaining('counts') }]);
    expect((await site.andon('logs', run.id, '--step', 'test')).stderr).toMatch(/no step "test".*verify/);
  });

  it('can be checked out in another clone', async () => {
    const clone = join(site.root, 'clone');
    git(site.root, 'clone', '--no-local', '--single-branch', repo, clone);
    expect(await site.json('checkout', run.id, '--repo', clone)).toMatchObject({ branch: run.branch, reviewed: true });
    expect(git(clone, 'rev-parse', run.branch!)).toBe(run.reviewedCommit);
  });

  it("never moves its branch off a person's commits", async () => {
    git(repo, 'branch', '--force', run.branch!, 'main');
    const { exitCode, stdout, stderr } = await site.andon('wait', run.id);
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining('The branch was not created')]);
    expect(stdout).not.toContain('Branch ');
    expect(git(repo, 'rev-parse', run.branch!)).toBe(run.baseCommit);
  });
});

it('gives a patch that applies when the change holds binary and Latin-1 files', async () => {
  const repo = site.repo();
  const bytes = shell(String.raw`printf '\0\1\377' >logo.png; printf 'caf\351\n' >menu.txt`);
  const run = await site.run(repo, {
    SPEC: [[planned([...CART_FILES, 'logo.png', 'menu.txt'])]],
    IMPLEMENT: [[...fixTotal(), bytes, wrote()]],
  });
  expect(run.files).toEqual(expect.arrayContaining(['logo.png', 'menu.txt']));

  const patch = join(site.root, 'bytes.patch');
  await andonWith(site, { stdout: { file: patch }, encoding: 'buffer' }, 'diff', run.id);
  git(repo, 'apply', '--index', patch);
  expect(git(repo, 'write-tree')).toBe(git(repo, 'rev-parse', `${run.change?.commit}^{tree}`));
});

it('reads a ticket as Windows saves it, says that uncommitted work is left out, and takes an answer', async () => {
  const repo = site.repo();
  writeFileSync(join(repo, 'draft.js'), '');
  site.configure({ projects: { shop: { repositories: [{ url: repo }] } } });
  site.play({ TRIAGE: [[triaged('needs_information', 'Which cart?')], [triaged()]] });
  const input = `\ufeff${TICKET}\r\nMore.\r\n`;
  const { exitCode, stdout, stderr } = await andonWith(site, { input }, 'run', '--file', '-', '--project', 'shop');
  const id = site.model.requests[0]!.runId;

  expect([exitCode, stderr]).toEqual([3, expect.stringContaining('uncommitted work is not in the run')]);
  expect(stdout).toMatch(new RegExp(`needs_information.*Which cart\\?.*andon answer ${id}`, 's'));
  expect(await site.json('show', id)).toMatchObject({ ticket: `${TICKET}\nMore.\n`, project: 'shop' });
  expect([...(await site.json<any[]>('runs', '--status', 'needs_human'))]).toMatchObject([{ id }]);
  expect(await site.json('checkout', id)).toMatchObject({ exitCode: 2, error: { code: 'no_change' } });

  expect(await site.andon('answer', id, 'Any cart')).toMatchObject({ exitCode: 0 });
  expect(await site.json('wait', id)).toMatchObject({ exitCode: 0, status: 'ready' });
});

it('retries with the andon.yaml on disk and with protected paths allowed', async () => {
  const repo = site.repo({ 'andon.yaml': 'setup: []\nverify: []\n' });
  const script = {
    SPEC: [[planned()], [planned([...CART_FILES, 'deploy/site.conf'])]],
    IMPLEMENT: [
      [...fixTotal(), shell('echo >>deploy/site.conf'), wrote()],
      [wrote('needs_files')],
      [shell('echo >>deploy/site.conf'), ...fixTotal(), wrote()],
    ],
  };
  const { id, reason } = await site.run(repo, script);
  expect(reason?.code).toBe('no_verify_commands');

  writeFileSync(join(repo, 'andon.yaml'), 'setup: []\nverify: [node --test]\nprotectedPaths: [deploy/**]\n');
  expect((await site.resume('retry', id)).reason?.code).toBe('protected_path');
  expect((await site.andon('diff', id)).stderr).toContain('has not been accepted');
  const { branch } = await site.json('checkout', id);
  expect(git(repo, 'branch', '--list', '*-unreviewed')).toBe(branch);

  expect(await site.resume('retry', id, '--allow-protected', 'deploy/**')).toMatchObject({ status: 'ready' });
});
