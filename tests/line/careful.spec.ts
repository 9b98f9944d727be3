import { breakTotal, call, CART_FILES, createSite, fixTotal, planned, shell, wrote, type Site } from '@andon/testing';
import { DRIVER_TOOLS, READ_TOOLS } from '@andon/workflow';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

const diagnosed = (kind: string) => [
  [{ answer: { kind, evidence: 'src/cart.js:1 adds one.', direction: 'Drop the extra one, and keep the test.' } }],
];
const run = (script: Parameters<Site['run']>[1]) => site.run(site.repo(), script, '--workflow', 'careful');
const trail = ({ steps }: Awaited<ReturnType<typeof run>>) => steps.map((step) => step.node).join(' ');
const twoAttempts = [
  [shell('true'), ...breakTotal(), wrote()],
  [fixTotal()[0]!, wrote()],
];

it('gives no agent a shell, diagnoses a failure, and keeps what was right', async () => {
  const result = await run({ IMPLEMENT: twoAttempts, DIAGNOSE: diagnosed('code') });

  expect(result).toMatchObject({ status: 'ready', attempts: 2, files: CART_FILES });
  expect(trail(result)).toBe('prepare prepare:checks plan build verify diagnose build verify accept gate deliver');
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

describe('acceptance', () => {
  const driver = { command: 'node', description: 'A step file is a script.' };
  const SPEC = [[planned(CART_FILES, { userVisible: true })]];
  const TOTAL = "console.log(require('/workspace/built/cart').total([{ price: 3, quantity: 2 }]))";
  const tried = [call('write_steps', { name: 'pens.js', content: TOTAL }), call('run_driver', { name: 'pens.js' })];
  const found = (results: string[], more: object = {}) => ({
    answer: {
      checks: results.map((result) => ({ claim: 'Two pens cost 6.', result, evidence: `The till says ${result}.` })),
      ...{ usable: true, findings: [], ...more },
    },
  });
  const accept = (script: Parameters<Site['run']>[1]) => {
    const shop = site.repo({ 'andon.yaml': 'setup: [cp -r src built]\nverify: [node --test]\n' });
    return site.run(shop, { SPEC, ...script }, '--workflow', 'careful');
  };
  beforeEach(() => site.configure({ driver }));

  it('stops while there is no way to use the product, and goes on once there is a driver', async () => {
    site.configure({});
    const findings = [{ file: '', line: 0, severity: 'high', note: 'The logo is upside down.' }];
    const stopped = await accept({ ACCEPT: [[...tried, found(['pass'], { findings })]] });
    expect([stopped.reason?.code, site.model.from('ACCEPT')]).toEqual(['acceptance_unverified', []]);

    site.configure({ driver });
    expect(await site.resume('retry', stopped.id)).toMatchObject({ status: 'ready', attempts: 1 });
    const { body, text } = site.model.from('ACCEPT').at(-1)!;
    // What setup built on the base would give 3.
    expect(text).toContain('6\\n[Exit code 0.]');
    expect(body.tools?.map(({ name }) => name)).toEqual([...READ_TOOLS, ...DRIVER_TOOLS]);
    expect(site.model.from('FOREMAN')[0]?.text).toContain('upside down');
  });

  it("sends a failed claim back, stops at one that was not verified, and asks again with the person's answer", async () => {
    const stopped = await accept({
      IMPLEMENT: [
        [...fixTotal(), wrote()],
        [...fixTotal('// again\n'), wrote()],
      ],
      DIAGNOSE: diagnosed('code'),
      ACCEPT: [['pass', 'fail'], ['pass', 'could_not_verify'], ['pass']].map((results) => [...tried, found(results)]),
    });
    expect(site.model.from('IMPLEMENT').at(-1)?.text).toContain('The till says fail.');
    expect([stopped.reason?.code, site.model.from('FOREMAN')]).toEqual(['acceptance_unverified', []]);

    expect(await site.resume('answer', stopped.id, 'Sign in as ada.')).toMatchObject({ status: 'ready', attempts: 2 });
    expect(site.model.from('ACCEPT').at(-1)?.text).toContain('Sign in as ada.');
  });

  it('has 60 turns', async () => {
    const result = await accept({ ACCEPT: [[tried[0]!]] });
    expect([result.reason?.code, site.model.from('ACCEPT').length]).toEqual(['reviewer_unreachable', 60]);
  });
});
