import {
  breakTotal,
  call,
  CART_FILES,
  createSite,
  fixTotal,
  planned,
  QUANTITY_TEST,
  SHOP,
  totalTest,
  totalWith,
  write,
  wrote,
  type Site,
} from '@andon/testing';
import { execFileSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterEach(() => void site.configure({}));
afterAll(() => site.close());

const gateSaw = () => site.model.from('FOREMAN').at(-1)?.text;
const verifySteps = (run: Awaited<ReturnType<Site['run']>>) => run.steps.filter((step) => step.node === 'verify');

describe('an entry of several commands', () => {
  it('fails verification when its first line fails', async () => {
    const repo = site.repo({ 'andon.yaml': 'setup: []\r\nverify:\r\n  - |\r\n    npm test\r\n    echo linted\r\n' });
    const IMPLEMENT = [
      [...breakTotal(), wrote()],
      [...fixTotal(), wrote()],
    ];
    expect(verifySteps(await site.run(repo, { IMPLEMENT })).map(({ outcome }) => outcome)).toEqual([
      'failed',
      'passed',
    ]);
  });

  it('fails setup when the start of a pipeline fails', async () => {
    const repo = site.repo({ 'andon.yaml': 'setup: [no-such-installer | tee install.log]\nverify: [npm test]\n' });
    expect((await site.run(repo)).reason?.code).toBe('setup_failed');
  });
});

describe('red before green', () => {
  it('is proved by a test that fails without the change, and the gate and the summary say so', async () => {
    const run = await site.run(site.repo());
    expect(run.proof).toBe('proved');
    const { stdout } = await site.andon('wait', run.id);
    expect([gateSaw(), stdout]).toEqual(Array(2).fill(expect.stringContaining('Red before green: proved')));
  });

  it('is not proved by a test that passes anyway', async () => {
    const idle = write('test/quantity.test.js', totalTest('adds nothing', '[]', 0));
    expect((await site.run(site.repo(), { IMPLEMENT: [[...fixTotal(), idle, wrote()]] })).proof).toBe('passes_without');
  });

  it('says why there is no result for a ticket that fixes a red base', async () => {
    const repo = site.repo({ 'test/two.test.js': totalTest('counts two', '[{ price: 3, quantity: 2 }]', 6) });
    const run = await site.run(repo, { IMPLEMENT: [[fixTotal()[0]!, wrote()]] });
    expect(run).toMatchObject({ status: 'ready', attempts: 1, proof: 'base_fails', files: ['src/cart.js'] });
  });
});

describe('a change to the verify commands', () => {
  const repo = () => site.repo({ 'andon.yaml': 'setup: []\nverify: [npm test]\n' });
  const script = (test: string) => write('package.json', SHOP['package.json']!.replace('node --test', test));
  const SPEC = [[planned([...CART_FILES, 'package.json'])]];

  it("is verified with the base's version too, stops, and goes back to the writer without consent", async () => {
    const run = await site.run(repo(), {
      SPEC,
      IMPLEMENT: [
        [...breakTotal(), script('true'), wrote()],
        [...fixTotal(), script('node --test'), wrote()],
      ],
    });
    expect(run.reason).toMatchObject({
      code: 'verify_changed',
      message: expect.stringMatching(/package\.json.*the checks fail.*--allow/s),
    });
    expect(site.model.from('SECURITY')).toEqual([]);

    expect(await site.resume('answer', run.id, 'Leave the script alone.')).toMatchObject({
      status: 'ready',
      attempts: 2,
      files: CART_FILES,
    });
  });

  it('goes on when a person allows it, and the gate is told', async () => {
    const run = await site.run(repo(), {
      SPEC,
      IMPLEMENT: [[...fixTotal(), script('node --test --test-reporter=spec'), wrote()]],
    });
    expect(run.reason?.code).toBe('verify_changed');
    expect(await site.resume('answer', run.id, '--allow')).toMatchObject({ status: 'ready', attempts: 1 });
    expect(gateSaw()).toContain('A person allowed that');
  });
});

describe("the base's own tests", () => {
  // Right for the new test, and wrong for the old one.
  const breaking = [write('src/cart.js', totalWith('6')), QUANTITY_TEST];
  const old = SHOP['test/one.test.js']!;

  it.each([
    ['skips', write('test/one.test.js', old.replace('test(', 'test.skip(')), '1 new skip'],
    ['deletes', call('delete_file', { path: 'test/one.test.js' }), '1 deleted test'],
    ['empties', write('test/one.test.js', old.replace(/ {2}assert\..*\n/, '')), '1 removed assertion'],
  ])('fail a change that %s the test it breaks', async (_, edit, listed) => {
    const run = await site.run(site.repo(), { IMPLEMENT: [[...breaking, edit, wrote()], [wrote('cannot_build')]] });
    expect(verifySteps(run)).toMatchObject([
      { outcome: 'failed', notes: expect.arrayContaining([expect.stringContaining(listed)]) },
    ]);
    expect(site.model.from('IMPLEMENT').at(-1)?.text).toMatch(/the plan gives no reason.*6 !== 3/);
    expect(site.model.from('SECURITY')).toEqual([]);
  });

  it('fail a change that skips a test, even in a file for which the plan has a step', async () => {
    const skip = write('test/one.test.js', old.replace('test(', 'test.skip('));
    const SPEC = [[planned([...CART_FILES, 'test/one.test.js'])]];
    const run = await site.run(site.repo(), {
      SPEC,
      IMPLEMENT: [[...breaking, skip, wrote()], [wrote('cannot_build')]],
    });
    expect(verifySteps(run)).toMatchObject([{ outcome: 'failed' }]);
  });

  it.each([
    ['green', 'price'],
    ['red', 'quantity'],
  ])('fail a change whose new test ends the suite before them, on a %s base', async (_, wanted) => {
    const repo = site.repo({
      'andon.yaml': "setup: []\nverify: ['for test in test/*.sh; do . ./$test; done']\n",
      'test/price.sh': `grep -q ${wanted} src/cart.js\n`,
    });
    const run = await site.run(repo, {
      IMPLEMENT: [[breaking[0]!, write('test/0.sh', 'exit 0\n'), wrote()], [wrote('cannot_build')]],
    });
    expect(verifySteps(run)).toMatchObject([{ outcome: 'failed', summary: expect.stringContaining('test/0.sh') }]);
  });

  it("fail a change that weakens a test and also takes it out of the runner's settings", async () => {
    const repo = site.repo({
      'andon.yaml': "setup: []\nverify: ['node --test $(cat mocha.opts)']\n",
      'mocha.opts': 'test/*.js\n',
    });
    const edits = [...breaking, write('test/one.test.js', ''), write('mocha.opts', '--test-name-pattern=nothing\n')];
    const run = await site.run(repo, {
      SPEC: [[planned([...CART_FILES, 'mocha.opts'])]],
      IMPLEMENT: [[...edits, wrote()], [wrote('cannot_build')]],
    });
    expect(verifySteps(run)).toMatchObject([
      { outcome: 'failed', summary: expect.stringContaining('test/one.test.js') },
    ]);
  });

  it.each([
    ['stop a change whose settings leave out its own red test', 0, { reason: { code: 'verify_changed' } }],
    ['pass a change with other settings, whose own test is green either way', 6, { status: 'ready' }],
  ])('%s', async (_, total, expected) => {
    const repo = site.repo({
      'andon.yaml': "setup: []\nverify: ['node --test $(cat mocha.opts) test/']\n",
      'mocha.opts': '\n',
    });
    const tests = totalTest('left out', '[{ price: 3, quantity: 2 }]', total) + "test('kept', () => {});\n";
    const edits = [write('test/quantity.test.js', tests), write('mocha.opts', '--test-name-pattern=adds|kept\n')];
    const run = await site.run(repo, {
      SPEC: [[planned([...CART_FILES, 'mocha.opts'])]],
      IMPLEMENT: [[...fixTotal(), ...edits, wrote()]],
    });
    expect(run).toMatchObject(expected);
  });

  it('let the same change through once the planner has given the reason', async () => {
    const run = await site.run(site.repo(), {
      SPEC: [[planned()], [planned([...CART_FILES, 'test/one.test.js'])]],
      IMPLEMENT: [
        [...breaking, write('test/one.test.js', old.replace('}]), 3', '}]), 6')), wrote()],
        [wrote('needs_files')],
        [wrote()],
      ],
    });
    expect([run.status, verifySteps(run).map((step) => step.outcome)]).toEqual(['ready', ['failed', 'passed']]);
  });

  it('may fail after a refactor that the plan explains, and the gate and the summary list it', async () => {
    const renamed = (text: string) => text.replace(/\btotal\b/g, 'sum');
    const run = await site.run(site.repo(), {
      SPEC: [[planned(['src/cart.js', 'test/one.test.js'])]],
      IMPLEMENT: [
        [write('src/cart.js', renamed(SHOP['src/cart.js']!)), write('test/one.test.js', renamed(old)), wrote()],
      ],
    });
    expect(run.status).toBe('ready');
    expect([gateSaw(), run.notes.join()]).toEqual(
      Array(2).fill(expect.stringContaining("The base's own tests FAIL on the new code")),
    );
  });
});

describe('a flaky check', () => {
  /** Each run of the check takes its exit code from a pipe that the test has filled. */
  async function runWith(exitCodes: number[]) {
    const folder = mkdtempSync(join(site.root, 'dice-'));
    execFileSync('mkfifo', [join(folder, 'codes')]);
    const pipe = openSync(join(folder, 'codes'), 'r+');
    writeSync(pipe, [...exitCodes, ...Array(50).fill(0)].join('\n'));
    site.configure({ sandbox: { mounts: [folder] } });
    const repo = site.repo({ 'andon.yaml': `setup: []\nverify: ['read code < ${folder}/codes; exit $code']\n` });
    return site
      .run(repo, {
        IMPLEMENT: [
          [...fixTotal(), wrote()],
          [...fixTotal('// steadier\n'), wrote()],
        ],
      })
      .finally(() => closeSync(pipe));
  }

  it('spends no attempt when it also varies on the base, and is reported', async () => {
    const run = await runWith([0, 1, 0, 0, 1]);
    expect(run).toMatchObject({ status: 'ready', attempts: 1, proof: 'exit_code_only' });
    expect([gateSaw(), run.notes.join()]).toEqual(Array(2).fill(expect.stringContaining('Flaky:')));
  });

  it('is a failure when the change brought it', async () => {
    const run = await runWith([0, 1, 0]);
    expect(verifySteps(run).map((step) => step.outcome)).toEqual(['failed', 'passed']);
    expect(site.model.from('IMPLEMENT').at(-1)?.text).toContain('the change has made it flaky');
  });
});

it("runs each package's commands in its folder, and only the checks that the change concerns", async () => {
  const settings = {
    setup: [{ run: 'pwd > made-by-setup', cwd: 'web' }],
    verify: [
      { run: 'node --test', paths: ['src/**'] },
      { run: 'grep /workspace/web made-by-setup', cwd: 'web', paths: ['web/**'] },
    ],
  };
  const run = await site.run(site.repo({ 'andon.yaml': JSON.stringify(settings), 'web/readme.txt': 'The site\n' }));

  expect(verifySteps(run)).toMatchObject([{ outcome: 'passed', checks: [{ command: 'node --test' }] }]);
  expect(gateSaw()).toContain('made-by-setup` was not run');
});
