import { shell, TICKET, triaged, write } from '@andon/testing';
import { stepFixture, type StepFixture } from '../../../libs/step/test/step-fixture';
import { TriageStep } from './triage.step';

let step: StepFixture;
beforeAll(async () => {
  step = await stepFixture('triage', ({ agents, workspaces }) => new TriageStep(agents, workspaces));
});
beforeEach(() => step.start());
afterAll(() => step.close());

const citing = (verdict: string, ...places: [file: string, line: number][]) => ({
  answer: { verdict, summary: 'It is so.', evidence: places.map(([file, line]) => ({ file, line, note: 'Here.' })) },
});

it("passes a ticket that it confirms, having been shown the ticket and the base's checks", async () => {
  const { outcome, report, sent } = await step.perform([triaged()]);
  expect(outcome).toBe('passed');
  expect(sent).toContain(TICKET);
  expect(sent).toContain('The checks ran on the base.');
  expect((await step.texts.readReport(report!)).summary).toContain('src/cart.js:1 Only the price is added.');
});

it("is told when the base's checks have no result yet, and when they fail", async () => {
  await step.start({ base: { checks: undefined } });
  expect((await step.perform([triaged()])).sent).toContain('Do not assume that they pass.');

  await step.start({ base: { checks: undefined } });
  step.driven.at('prepare:checks');
  await step.finish({ checks: [{ command: 'npm test', exitCode: 1, durationMs: 1 }] }, 'gives a discount');
  expect((await step.perform([triaged()])).sent).toMatch(/ALREADY FAIL.*gives a discount/s);
});

it("stops at a ticket that is untrue, and is shown the person's answer when the run goes on", async () => {
  expect((await step.perform([triaged('premise_wrong')])).reason?.code).toBe('premise_wrong');

  step.driven.send({ type: 'answer', text: await step.texts.put('It needs two pens.'), allow: false });
  expect(await step.perform([triaged()])).toMatchObject({
    outcome: 'passed',
    sent: expect.stringContaining('It needs two pens.'),
  });
});

it('lets a question go to a person without any evidence', async () => {
  expect((await step.perform([citing('needs_information')])).reason?.code).toBe('needs_information');
  expect(step.model.requests).toHaveLength(1);
});

it('sends a verdict that cites a line which does not exist back once, and charges both tries', async () => {
  const { outcome, usage, guards, sent } = await step.perform([citing('confirmed', ['src/cart.js', 2])], [triaged()]);
  expect([outcome, usage?.outputTokens]).toEqual(['passed', 2 * 100]);
  expect(sent).toContain('do not exist: src/cart.js:2');
  expect(guards.filter(({ guard }) => guard === 'citations').map(({ sentBack }) => sentBack)).toEqual([
    true,
    undefined,
  ]);
});

it.each([
  ['cites a file that does not exist', citing('confirmed', ['src/basket.js', 1])],
  ['calls the ticket untrue on invented evidence', citing('premise_wrong', ['src/cart.js', 9])],
])('goes to a person when the second verdict too %s', async (_, turn) => {
  await step.perform([turn]);
  expect(step.driven.stop.slice(0, 2)).toEqual(['needs_human', 'agent_failed']);
  expect(step.model.requests).toHaveLength(2);
});

it('may run commands but has no file tool, and nothing that it writes is kept or can be cited', async () => {
  const turns = [write('src/cart.js', ''), shell('echo made | tee made.js'), citing('confirmed', ['made.js', 1])];
  const { change, reason, sent } = await step.perform(turns);
  expect(sent).toMatch(/do not hold the tool write_file.*made\\n/);
  expect([change, reason?.message]).toEqual([undefined, expect.stringContaining('made.js:1')]);
});

it.each([
  ['wrong_model', 'another model answers', { ...triaged(), model: 'claude-haiku-4-5' }],
  ['login_expired', 'the provider refuses the key', { status: 401 }],
  ['agent_failed', 'the answer is plain text', { text: 'It is true.' }],
])('stops the run with %s when %s', async (code, _, turn) => {
  await step.perform([turn]);
  expect(step.driven.stop.slice(0, 2)).toEqual(['needs_human', code]);
});

it("hands the step back at a provider's rate limit", async () => {
  const { outcome } = await step.perform([{ status: 429, headers: { 'retry-after': '90' } }]);
  expect([outcome, step.driven.run.status]).toEqual(['limited', 'paused']);
});
