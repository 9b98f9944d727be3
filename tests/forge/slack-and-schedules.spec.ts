import { CART_FILES, createRepository, SHOP, TICKET, triaged } from '@andon/testing';
import { startInstallation, type Installation } from './installation';
import { startSlack } from './slack';

const slack = await startSlack();
const { inThread, nextTs, posted } = slack;

let installation: Installation;
let config;
beforeAll(async () => {
  const repositories = [createRepository(SHOP), createRepository(SHOP)].map((url) => ({ url }));
  const channels = { C1: { project: 'one' }, C2: { project: 'two', users: ['U1'] } };
  config = {
    slack: { apiUrl: slack.apiUrl, channels },
    projects: { one: { repositories: repositories.slice(0, 1) }, two: { repositories } },
  };
  installation = await startInstallation(config, slack.env);
}, 300_000);
afterAll(async () => {
  await installation.close();
  slack.close();
});

const send = (body: string, type: string, ageSeconds = 0) => slack.send(installation.url, body, type, ageSeconds);
const say = (event: object) => slack.say(installation.url, event);

it("answers Slack's challenge, and refuses a replayed request", async () => {
  const body = JSON.stringify({ type: 'url_verification', challenge: 'abc' });
  expect(await (await send(body, 'application/json')).json()).toEqual({ challenge: 'abc' });
  expect((await send(body, 'application/json', 600)).status).toBe(401);
});

it('takes no ticket from another channel, an unlisted member, another organisation or a bot', async () => {
  for (const from of [
    { channel: 'C9' },
    { channel: 'constructor' },
    { channel: 'C2', user: 'U2' },
    { user_team: 'T2' },
    { user_team: undefined },
    { bot_id: 'B1' },
    { type: 'message', thread_ts: '1.1' },
  ]) {
    expect((await say({ text: TICKET, ...from })).status).toBe(200);
  }
  await installation.settled();
  expect([await installation.runs(), posted]).toEqual([[], []]);
});

it('starts one run from a mention that is delivered twice, asks in its thread as plain text, and goes on with a reply', async () => {
  installation.play({ TRIAGE: [[triaged('needs_information', 'Which pens, <!channel>?')], [triaged()]] });
  const ts = nextTs();
  const mention = () => say({ ts, text: `<@U0> 1 &lt; 2 &lt;!-- a --&gt;: ${TICKET}` });
  const run = await installation.runOf(mention);
  await mention();
  await installation.settled();
  expect(await installation.runs()).toMatchObject([{ id: run.id }]);
  expect(run.ticket).toBe(`1 < 2 <!-- a -->: ${TICKET}`);
  expect(inThread(ts).toSorted()).toEqual([
    `Started ${run.id}.`,
    expect.stringContaining('Which pens, &lt;!channel&gt;?'),
  ]);
  expect(posted.at(-1)).toMatchObject({ channel: 'C1', mrkdwn: false, authorization: 'Bearer token-of-the-test-bot' });

  await say({ type: 'message', thread_ts: ts, user: 'U3', text: '&lt;!-- The blue ones.' });
  await installation.until(() => inThread(ts).at(-1).includes('is ready'));
  expect((await installation.events(run.id)).find(({ type }) => type === 'run.answered').actor).toBe('slack:U3');
  expect(installation.prompts()).toContain('The blue ones.');
});

it('opens a thread for a slash command, and asks there which repository it is for', async () => {
  installation.play({ TRIAGE: [[triaged('premise_wrong')]] });
  const form = new URLSearchParams({
    command: '/andon',
    channel_id: 'C2',
    user_id: 'U1',
    trigger_id: 'T.1',
    text: TICKET,
  });
  await send(form.toString(), 'application/x-www-form-urlencoded');
  const { thread_ts } = await installation.until(() => posted.find(({ text }) => text.startsWith('Which repository')));

  const { url } = config.projects.two.repositories[1];
  expect(await installation.runOf(() => say({ type: 'message', channel: 'C2', thread_ts, text: url }))).toMatchObject({
    ticket: TICKET,
    repository: url,
  });
});

it('fires a schedule once with two replicas, under its cap on files, and not again while that run waits', async () => {
  installation.play();
  const replica = await installation.addReplica();
  const schedules = { tidy: { cron: '* * * * * *', ticket: 'Tidy up', files: CART_FILES.length - 1 } };
  const run = await installation.runOf(async () =>
    installation.configure({ ...config, projects: { ...config.projects, one: { ...config.projects.one, schedules } } }),
  );
  expect(run).toMatchObject({ title: 'Tidy up', reason: { code: 'diff_too_large' } });
  expect((await installation.events(run.id))[0].actor).toBe('schedule:tidy');

  const retried = await installation.ask(`runs/${run.id}/retry`, {
    projectFile: { name: 'andon.yaml', text: `${SHOP['andon.yaml']}limits: { files: 50 }\n` },
  });
  expect((await installation.ended(retried.id)).reason.code).toBe('diff_too_large');
  expect((await installation.ask<{ problems: string[] }[]>('projects'))[0].problems).toEqual([
    expect.stringContaining(`${run.id} waits`),
  ]);
  await replica.stop();
  expect((await installation.runs()).filter(({ title }) => title === 'Tidy up')).toHaveLength(1);
});
