import { botch, CART_FILES, createSite, mend, planned, shell, wrote, type Site } from '@andon/testing';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

const diagnosed = (kind: string) => [
  [{ answer: { kind, evidence: 'src/cart.js:1 adds one.', direction: 'Drop the extra one, and keep the test.' } }],
];
const run = (script: Parameters<Site['run']>[1]) => site.run(site.repo(), script, '--workflow', 'careful');
const trail = ({ steps }: Awaited<ReturnType<typeof run>>) => steps.map((step) => step.node).join(' ');
const twoAttempts = [
  [shell('true'), ...botch(), wrote()],
  [mend()[0]!, wrote()],
];

it('gives no agent a shell, diagnoses a failure, and keeps what was right', async () => {
  const result = await run({ IMPLEMENT: twoAttempts, DIAGNOSE: diagnosed('code') });

  expect(result).toMatchObject({ status: 'ready', attempts: 2, files: CART_FILES });
  expect(trail(result)).toBe('prepare plan build verify diagnose build verify accept gate deliver');
  const offered = site.model.requests.flatMap((request) =>
    (request.body as { tools: { name: string }[] }).tools.map((tool) => tool.name),
  );
  expect(offered).not.toContain('run_command');
  expect(site.model.from('DIAGNOSE')[0]?.text).toContain('7 !== 6');
  expect(site.model.from('IMPLEMENT').at(-1)?.text).toMatch(/7 !== 6.*Drop the extra one/);
});

it('plans again when the diagnosis blames the plan, and keeps the release note plain', async () => {
  const SPEC = [[planned(CART_FILES, { releaseNote: 'Carts: you pay 3 -> 6.' })]];
  const result = await run({ SPEC, IMPLEMENT: twoAttempts, DIAGNOSE: diagnosed('plan') });
  expect(trail(result)).toContain('diagnose plan build');
  expect(site.model.from('FOREMAN')[0]?.text).toContain('Carts. You pay 3 to 6.');
});

it('stops when the diagnosis blames the environment, and a retry runs the checks again', async () => {
  const stopped = await run({ IMPLEMENT: twoAttempts, DIAGNOSE: [...diagnosed('environment'), ...diagnosed('code')] });
  expect(stopped.reason?.code).toBe('environment_fault');
  expect(trail(await site.resume('retry', stopped.id))).toContain('verify diagnose verify diagnose build');
});

it('never passes a user-visible change that nobody has tried', async () => {
  const result = await run({ SPEC: [[planned(CART_FILES, { userVisible: true })]] });
  expect(result).toMatchObject({
    status: 'needs_human',
    reason: { code: 'acceptance_unverified' },
    resumeWith: null,
    files: CART_FILES,
  });
  expect([site.model.from('FOREMAN'), (await site.andon('answer', result.id, 'It looks fine.')).exitCode]).toEqual([
    [],
    2,
  ]);
});
