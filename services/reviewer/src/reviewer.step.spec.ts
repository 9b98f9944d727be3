import { judged } from '@andon/testing';
import { stepFixture, type StepFixture } from '../../../libs/step/test/step-fixture';
import { ReviewerStep } from './reviewer.step';

let step: StepFixture;
let change: Awaited<ReturnType<StepFixture['changeOf']>>;
beforeAll(async () => {
  // A security review starts no product.
  step = await stepFixture('security', ({ agents, workspaces }) => new ReviewerStep(agents, null!, null!, workspaces));
  change = await step.changeOf('echo "// counts quantities" >> src/cart.js');
});
beforeEach(async () => {
  await step.start();
  await step.finish();
  await step.finish({ planned: change.files }, 'The planner says so.');
  await step.finish({ change }, 'The writer says so.');
  await step.finish();
});
afterAll(() => step.close());

it.each([
  ['approved', 'passed', 'gate'],
  ['changes_requested', 'failed', 'code'],
])('records the verdict %s as %s, for the exact commit that it saw', async (verdict, outcome, next) => {
  const result = await step.perform([judged(verdict)]);
  expect([result.outcome, result.commit, step.driven.step?.node]).toEqual([outcome, change.commit, next]);
});

it("is shown the plan and the diff, and not the writer's own account", async () => {
  const { sent } = await step.perform([judged('approved')]);
  expect(sent).toMatch(/planner says.*\+\/\/ counts quantities/);
  expect(sent).not.toContain('writer says');
});

it.each([
  ['plain text', { text: 'Approved!' }],
  ['an approval with an empty summary', { answer: { verdict: 'approved', summary: ' ', findings: [] } }],
  ['a refusal that looks like an approval', { ...judged('approved'), stop: 'refusal' }],
  ['an approval from another model', { ...judged('approved'), model: 'claude-haiku-4-5' }],
  ['a refused key', { status: 401 }],
])('takes %s for no verdict, which the gate has to hand to a person', async (_, turn) => {
  expect((await step.perform([turn])).outcome).toBe('stopped');
  expect(step.driven.step).toMatchObject({ service: 'gate', escalation: { code: 'reviewer_unreachable' } });
});
