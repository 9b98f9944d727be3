import type { DefinitionCheck } from '@andon/protocol';
import { SHOP, TICKET, triaged } from '@andon/testing';
import { TICKET_SOURCES } from '@andon/ticket-sources';
import { startGitHub } from './github';
import { startInstallation, type Installation } from './installation';
import { startSlack } from './slack';

/** What a person does in one source. */
interface Driver {
  actor: string;
  /** Asks for one run, by deliveries that are repeated. */
  ask(title: string): Promise<unknown>;
  /** For a source that is told of a stop. */
  thread?: { said(): string[]; reply(text: string): Promise<unknown> };
}

const [github, slack] = [await startGitHub(), await startSlack()];
const repo = await github.create('sources', SHOP);
const shop = { repositories: [repo.entry] };
const config = {
  ...github.config,
  slack: { apiUrl: slack.apiUrl, channels: { C1: { project: 'shop' } } },
  projects: { shop },
};
const ONLY_IN_INTAKE = { GITEA_TOKEN: 'token-that-only-intake-holds' };
const ts = slack.nextTs();
let installation: Installation;

/** A source that is listed and has no driver here fails every test. */
const DRIVERS: Record<string, Driver> = {
  issue: {
    actor: 'github:writer',
    async ask(title) {
      const number = await repo.openIssue('writer', title, TICKET);
      await repo.label('writer', number);
      await repo.hosted.announce('issues', { issue: { number } });
    },
    thread: {
      said: () => repo.hosted.issues[0].said.map(({ body }) => body),
      reply: (text) => repo.comment('writer', 1, text),
    },
  },
  slack: {
    actor: 'slack:U1',
    ask: (text) => Promise.all([1, 2].map(() => slack.say(installation.url, { ts, text }))),
    thread: {
      said: () => slack.inThread(ts),
      reply: (text) => slack.say(installation.url, { type: 'message', thread_ts: ts, text }),
    },
  },
  schedule: {
    actor: 'schedule:tidy',
    ask: async (ticket) =>
      installation.configure({
        ...config,
        projects: { shop: { ...shop, schedules: { tidy: { cron: '* * * * * *', ticket } } } },
      }),
  },
};

const runsOf = async (source: string) => (await installation.runs()).filter(({ title }) => title === `From ${source}`);

beforeAll(async () => {
  installation = await startInstallation(config, { ...github.env, ...slack.env }, '--without', 'intake');
  await repo.hook(installation.url);
  installation.play({ TRIAGE: Array(20).fill([triaged('needs_information', 'Which pens?')]) });
  for (const { name } of TICKET_SOURCES) await DRIVERS[name].ask(`From ${name}`);
}, 300_000);
afterAll(async () => {
  await installation.close();
  slack.close();
  await github.close();
});

it('names the service to start when a request needs intake and none runs', async () => {
  expect(await installation.ask('tickets', { ticket: TICKET, project: 'shop' })).toEqual({
    code: 'intake_unreachable',
    message: expect.stringContaining('`andon service intake`'),
  });
  expect(await installation.runs()).toEqual([]);
});

describe('once two intake replicas have started', () => {
  let intakes: Awaited<ReturnType<Installation['addIntakes']>>;
  beforeAll(async () => {
    intakes = await installation.addIntakes(2, ONLY_IN_INTAKE);
    await installation.until(async () => (await installation.runs()).length >= TICKET_SOURCES.length);
    await installation.settled();
  }, 400_000);
  afterAll(() => intakes.stop('SIGKILL'));

  describe.each(TICKET_SOURCES)('the source $name', (source) => {
    it('has started one run for what was asked while no intake ran, in the name of the asker', async () => {
      const runs = await runsOf(source.name);
      expect(runs).toHaveLength(1);
      const [requested] = await installation.events(runs[0].id);
      expect(requested).toMatchObject({ actor: DRIVERS[source.name].actor, data: { origin: { kind: source.name } } });
    });

    it('tells of a stop once and takes a reply, or else shows the stop as a problem of the project', async () => {
      const { thread, actor } = DRIVERS[source.name];
      const [{ id }] = await runsOf(source.name);
      expect(thread !== undefined).toBe(source.notify !== undefined);
      if (!thread) return expect(JSON.stringify(await installation.ask('projects'))).toContain(`${id} waits`);
      expect(thread.said().filter((text) => text.includes('Which pens?'))).toHaveLength(1);
      await thread.reply('The blue ones.');
      const answered = await installation.until(async () =>
        (await installation.events(id)).find(({ type }) => type === 'run.answered'),
      );
      expect(answered.actor).toBe(actor);
    });

    it.each(source.webhooks.length > 0 ? source.webhooks : [{ name: source.name }])(
      'takes no unsigned delivery for $name',
      async ({ name }) => {
        const { status } = await fetch(`${installation.url}/api/webhooks/${name}`, { method: 'POST', body: '{}' });
        expect(status).toBe(401);
      },
    );
  });

  it('lets the API recognise a token that only intake holds', async () => {
    const definition = { path: 'skills/leak/SKILL.md', text: `Use ${ONLY_IN_INTAKE.GITEA_TOKEN} there.` };
    const credentialProblem = async () =>
      (await installation.ask<DefinitionCheck>('library/check', definition)).problems.find(({ message }) =>
        message.includes('credential'),
      );
    expect(await installation.until(credentialProblem)).toMatchObject({ line: 1 });
  });

  it('takes a request that is larger than a message on the bus', async () => {
    // JSON writes a quotation mark as two characters.
    const lines = Array(9000).fill(`+${'"'.repeat(100)}\n`);
    const patch = `--- /dev/null\n+++ b/quotes.txt\n@@ -0,0 +1,${lines.length} @@\n${lines.join('')}`;
    const run = await installation.ask('tickets', { ticket: 'Large', project: 'shop', workflow: 'review', patch });
    expect(run).toMatchObject({ title: 'Large', files: ['quotes.txt'] });
    await installation.ask(`runs/${run.id}/cancel`, {});
  });
});
