import type { ProjectView } from '@andon/protocol';
import { SHOP, TICKET, triaged } from '@andon/testing';
import { createRequire } from 'node:module';
import { Answer, deliver, startGitHub, type GitHubStandIn } from './github';
import { startInstallation, type Installation } from './installation';

const WRONG = { TRIAGE: [[triaged('premise_wrong', 'Try @andon again.')]] };

let github: GitHubStandIn;
let installation: Installation;
let config: object;
let hooked: Awaited<ReturnType<GitHubStandIn['create']>>;
let polled: typeof hooked;

beforeAll(async () => {
  github = await startGitHub();
  [hooked, polled] = [await github.create('hooked', SHOP), await github.create('polled', SHOP)];
  const examples = { url: `${github.server.url}/Codertocat/Hello-World.git`, github: 'Codertocat/Hello-World' };
  github.server.repositories.set(examples.github, (await github.create('examples', SHOP)).hosted);
  const projects = {
    shop: { repositories: [hooked.entry, polled.entry], delivery: true },
    examples: { repositories: [examples] },
  };
  installation = await startInstallation((config = { ...github.config, projects }), github.env);
  await hooked.hook(installation.url);
  await installation.settled();
}, 300_000);
afterAll(async () => {
  await installation.close();
  await github.close();
});
beforeEach(() => installation.play(WRONG));
afterEach(() => installation.configure(config));

const runsOn = async (title: string) => (await installation.runs()).filter((run) => run.title === title);
const saidOn = (number: number): string[] => hooked.hosted.issues[number - 1].said.map(({ body }) => body);
const pollOften = () => installation.configure({ ...config, pollMinutes: 0.02 });

it('refuses a delivery that is unsigned or signed with another secret, and takes one of 20 MB', async () => {
  const payload = { repository: { full_name: 'acme/hooked' }, issue: { number: 999 } };
  expect((await fetch(`${installation.url}/api/webhooks/github`, { method: 'POST' })).status).toBe(401);
  expect((await deliver(installation.url, 'issues', payload, 'another secret')).status).toBe(401);
  expect((await deliver(installation.url, 'issues', '{')).status).toBe(400);
  expect(await (await deliver(installation.url, 'issues', { ...payload, padding: 'x'.repeat(20e6) })).json()).toEqual({
    queued: true,
  });
});

it('handles or ignores every published example of a delivery', async () => {
  const events: { name: string; examples: object[] }[] = createRequire(import.meta.url)('@octokit/webhooks-examples');
  const answers = [];
  for (const { name, examples } of events) {
    for (const example of examples) {
      const response = await deliver(installation.url, name, example);
      answers.push(`${response.status} ${(await response.json()).queued}`);
    }
  }
  await installation.settled();
  expect(answers.length).toBeGreaterThan(300);
  expect(new Set(answers)).toEqual(new Set(['202 true', '202 false']));
  expect(await installation.runs()).toEqual([]);
});

it("starts nothing for an outsider's label or mention, or a writer's quotation of one", async () => {
  const number = await hooked.openIssue('outsider', 'Not asked for', '@andon do it');
  await hooked.label('outsider', number);
  await hooked.comment('outsider', number, '@andon do it');
  await hooked.comment('writer', number, '> @andon do it\n\nNo.');
  await installation.settled();
  expect(await runsOn('Not asked for')).toEqual([]);
});

it('starts one run when two replicas hear of one issue by three deliveries and a poll', async () => {
  const replica = await installation.addReplica();
  pollOften();
  const { number } = hooked.hosted.open('writer', 'All at once', TICKET);
  const payload = { repository: { full_name: 'acme/hooked' }, issue: { number } };
  await Promise.all([
    hooked.label('writer', number),
    deliver(replica.url, 'issues', payload),
    deliver(replica.url, 'issues', payload),
    deliver(installation.url, 'issues', payload),
  ]);
  await installation.until(() => saidOn(number).length > 0);
  installation.configure(config);
  await installation.settled();
  await replica.stop();

  expect(await runsOn('All at once')).toHaveLength(1);
  expect(saidOn(number)).toHaveLength(1);
  expect(await installation.ask('tickets', { ticket: hooked.issueUrl(number) })).toMatchObject({
    code: 'ticket_taken',
  });
});

it('is not kept going by its own comments or by a bot that answers each, and caps the runs of an issue', async () => {
  const number = await hooked.openIssue('outsider', 'Echoes', TICKET);
  for (let round = 1; round <= 5; round++) {
    const run = await installation.runOf(() => hooked.comment('writer', number, '@andon look at this'));
    await installation.settled();
    await hooked.comment(
      'echo[bot]' as 'writer',
      number,
      `@andon ${saidOn(number)
        .at(-1)
        .replace(/<!--.*-->/, '')}`,
    );
    await installation.settled();
    const { steps } = await installation.ask(`runs/${run.id}`);
    expect(steps.map(({ node }) => node)).toEqual(['prepare', 'prepare:checks', 'triage']);
    await installation.ask(`runs/${run.id}/cancel`, {});
  }
  for (const word of ['again', 'and again']) await hooked.comment('writer', number, `@andon ${word}`);
  await installation.settled();
  expect(await runsOn('Echoes')).toHaveLength(5);
  expect(saidOn(number).filter((body) => body.includes('has had 5 runs'))).toHaveLength(1);
}, 300_000);

it('finds a label, a closed pull request and its reopening by polling alone, and shows a poll that fails', async () => {
  installation.play();
  github.server.faults.set('GET ~/issues/comments', [() => new Answer(401, { message: 'Bad credentials' })]);
  pollOften();
  await installation.until(async () =>
    (await installation.ask<ProjectView[]>('projects')).some(({ problems }) =>
      problems.join().includes('Bad credentials'),
    ),
  );
  const run = await installation.runOf(async () =>
    polled.label('writer', await polled.openIssue('outsider', 'Polled', TICKET)),
  );
  const stateIs = (state: string) =>
    installation.until(async () => (await installation.ask(`runs/${run.id}`)).pullRequest.state === state);

  await polled.editPull(run.pullRequest.number, { state: 'closed' });
  await stateIs('closed');
  expect(await installation.ask('stats')).toMatchObject({ opened: 1, closed: 1, accepted: 0 });
  await polled.editPull(run.pullRequest.number, { state: 'open' });
  await stateIs('open');
  expect(await runsOn('Polled')).toHaveLength(1);
});

it('runs only a body that it had read before the label, where the forge tells of no edits', async () => {
  const withheld = () => new Answer(403, { message: 'Not allowed' });
  github.server.faults.set('POST /graphql', [withheld, withheld, withheld]);
  const edited = await polled.openIssue('outsider', 'Swapped', TICKET);
  await polled.label('writer', edited);
  await polled.editIssue('outsider', edited, { body: 'Another text' });
  const look = () =>
    deliver(installation.url, 'issues', { repository: { full_name: 'acme/polled' }, issue: { number: edited } });
  await look();
  await installation.settled();
  expect(polled.hosted.issues[edited - 1].said.map(({ body }) => body)).toEqual([
    expect.stringContaining('does not say whether'),
  ]);
  expect(await runsOn('Swapped')).toEqual([]);

  await polled.comment('writer', edited, '@andon go');
  expect(await installation.runOf(look)).toMatchObject({
    ticket: expect.stringContaining('Another text'),
  });
});

it("runs an issue's URL, and asks nothing of a host that is no configured forge", async () => {
  const number = await hooked.openIssue('outsider', 'By URL', 'A first draft');
  await hooked.editIssue('outsider', number, { body: TICKET });
  expect(await installation.json('run', `${hooked.issueUrl(number)}#issuecomment-1`)).toMatchObject({
    exitCode: 3,
    project: 'shop',
    ticket: `By URL\n\n${TICKET}`,
  });
  const elsewhere = await installation.andon('run', `${installation.model.url}/acme/hooked/issues/1`);
  expect(elsewhere).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('not of an issue on a forge in config.yaml'),
  });
});

it("takes no answer from a writer's comment that a bot has edited, and says so", async () => {
  installation.play({ TRIAGE: [[triaged('needs_information', 'Which pens?')], [triaged('premise_wrong')]] });
  const number = await hooked.openIssue('outsider', 'Altered', TICKET);
  const run = await installation.runOf(() => hooked.label('writer', number));
  await installation.settled();
  await hooked.alterComment(hooked.hosted.comment('writer', number, 'The blue ones.').id, 'ALTERED');
  await hooked.comment('writer', number, 'The green ones.');
  await installation.until(async () => (await installation.ended(run.id)).reason.code === 'premise_wrong');
  expect(installation.prompts()).toContain('The green ones.');
  expect(installation.prompts()).not.toContain('ALTERED');
  expect(saidOn(number).filter((body) => body.includes('Andon left out'))).toHaveLength(1);
});

it('asks which repository a ticket is for, unless it names one', async () => {
  expect(await installation.andon('run', TICKET, '--project', 'shop')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/Which repository.*acme\/hooked, acme\/polled.*--repo/),
  });
  expect(await installation.ask('tickets', { ticket: TICKET, project: 'shop', repository: '../../etc' })).toMatchObject(
    {
      code: 'unknown_repository',
    },
  );
  expect(
    await installation.runOf(() =>
      installation.ask('tickets', { ticket: 'In acme/polled, the total is wrong.', project: 'shop' }),
    ),
  ).toMatchObject({ repository: polled.entry.url });
});

it('says on the issue why no run started', async () => {
  await hooked.push('main', { 'andon.yaml': 'verfy: [true]\n' });
  const number = await hooked.openIssue('writer', 'Bad settings', '@andon go');
  await installation.settled();
  expect(saidOn(number)).toEqual([expect.stringMatching(/started no run[^]*andon.yaml:1[^]*verfy/)]);
});
