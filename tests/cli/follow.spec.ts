import { createSite, eventually, git, shell, type Site, TICKET, triaged } from '@andon/testing';
import { heard, inTerminal, statusOf } from './observe';

let site: Site;
beforeAll(async () => (site = await createSite()));
afterAll(() => site.close());

/** Starts a run whose first triage never ends, and waits until it is there. */
async function startStuckRun(start = site.andon as (...args: string[]) => ReturnType<typeof inTerminal>) {
  site.play({ TRIAGE: [[shell('sleep 600')], [triaged()]] });
  const repo = site.repo();
  const command = start('run', TICKET, '--repo', repo);
  const [stdout, stderr] = [heard(command.stdout), heard(command.stderr)];
  await eventually(() => (stdout() + stderr()).includes('run_command sleep 600'));
  return { command, repo, id: site.model.requests[0]!.runId };
}

it('shows the step, its tool, time and cost, and after Ctrl-C says how to follow or cancel', async () => {
  const { command, id } = await startStuckRun((...args) => inTerminal(site, ...args));
  command.stdin!.write('\x03');
  const { exitCode, stdout } = await command;

  expect(exitCode).toBe(130);
  expect(stdout).toMatch(/triage +[\d.]+s · \S*\$[\d.]+ so far · run_command sleep 600/);
  expect(stdout).toMatch(new RegExp(`andon wait ${id}\\s.*andon cancel ${id}`, 's'));
  expect(await site.json('show', id)).toMatchObject({ status: 'running' });

  const waiting = site.json('wait', id);
  expect(await site.json('cancel', id)).toMatchObject({ exitCode: 0, status: 'cancelled' });
  expect(await waiting).toMatchObject({ exitCode: 4, status: 'cancelled' });
});

it('starts a killed stack again and follows the run to its branch', async () => {
  const { command, repo, id } = await startStuckRun();
  process.kill((await statusOf(site)).pid, 'SIGKILL');
  const { exitCode, stdout, stderr } = await command;

  expect([exitCode, stdout]).toEqual([0, expect.stringContaining(`${id} is ready`)]);
  expect(stderr).not.toContain('\x1b');
  expect(stderr.match(/^✓ \w+(?= )/gm)).toEqual(
    ['prepare', 'triage', 'plan', 'code', 'verify', 'security', 'gate', 'deliver'].map((node) => `✓ ${node}`),
  );
  expect(git(repo, 'branch', '--list', 'andon/*')).toBe(`andon/${id}`);
});

it('leaves a stack down that a person stopped, and loses nothing', async () => {
  const { command, id } = await startStuckRun();
  await site.andon('down');

  expect(await command).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(`andon wait ${id}`) });
  expect(await statusOf(site)).toMatchObject({ running: false });
  expect(await site.json('wait', id)).toMatchObject({ exitCode: 0, status: 'ready', branchCreated: true });
});

it('follows events across a restart without a gap or a repeat, and gives up on a stack that keeps dying', async () => {
  await site.run(site.repo());
  const follower = site.andon('events', '--follow', '--json');
  const seen = heard(follower.stdout);
  const kill = async () => process.kill(await eventually(async () => (await statusOf(site)).pid), 'SIGKILL');
  await eventually(seen);

  await kill();
  await eventually(async () => (await statusOf(site)).running);
  await site.run(site.repo());
  const { stdout: all } = await site.andon('events', '--json');
  await eventually(() => seen().length > all.length);

  for (let deaths = 1; deaths < 4; deaths += 1) await kill();
  expect(await follower).toMatchObject({ exitCode: 1, stdout: all, stderr: expect.stringContaining('keeps ending') });
});
