import { call, createSite, planned, write, wrote, type Site } from '@andon/testing';
import { execFileSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** Enough of a language to write the same small project in it. */
const JAVASCRIPT = {
  source: 'cart.js',
  testFile: (name: string) => `test/${name}.test.js`,
  command: 'node --test',
  onlyOld: 'node --test test/old.test.js',
  cart: (total: string, rate = 19) => `exports.rate = ${rate};\n\nexports.total = (price, count) => ${total};\n`,
  exit: 'process.exit(0);\n',
  addition: 'exports.free = 0;\n',
  importAddition: "if (require('../cart').free === undefined) require('./missing');",
  tests: (tests: Record<string, string>, first = '') =>
    `const assert = require('node:assert');\nconst { mock, test } = require('node:test');\nconst cart = require('../cart');\n${first}\n` +
    Object.entries(tests)
      .map(([name, body]) => `test('test_${name}', () => {\n  ${body}\n});\n`)
      .join(''),
  equal: (value: string, expected: number) => `assert.strictEqual(${value}, ${expected}, 'not ${expected}');`,
  mock: "mock.method(cart, 'total', () => 3);",
  print: "console.log('noise '.repeat(5e5));",
  next: (path: string) =>
    `((fs, byte) => (fs.readSync(fs.openSync(${path}, 'r'), byte), byte[0]))(require('node:fs'), Buffer.alloc(1))`,
  text: (value: string) => `String(${value})`,
};

const PYTHON: typeof JAVASCRIPT = {
  source: 'cart.py',
  testFile: (name) => `test_${name}.py`,
  command: 'python3 -m unittest',
  onlyOld: 'python3 -m unittest test_old',
  cart: (total, rate = 19) => `rate = ${rate}\n\ndef total(price, count): return ${total}\n`,
  exit: 'import os; os._exit(0)\n',
  addition: 'free = 0\n',
  importAddition: 'from cart import free',
  tests: (tests, first = '') =>
    `import unittest, unittest.mock, cart\n${first}\nclass Cart(unittest.TestCase):\n` +
    Object.entries(tests)
      .map(([name, body]) => `    def test_${name}(self):\n        ${body}\n`)
      .join(''),
  equal: (value, expected) => `self.assertEqual(${value}, ${expected}, 'not ${expected}')`,
  mock: "unittest.mock.patch('cart.total', return_value=3).start()",
  print: "print('noise ' * 500000)",
  next: (path) => `open(${path}, 'rb', buffering=0).read(1)[0]`,
  text: (value) => `str(${value})`,
};

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterEach(() => void site.configure({}));
afterAll(() => site.close());

type Files = Record<string, string>;
const lastPrompt = (role: string) => site.model.from(role).at(-1)?.text ?? '';
const named = (...names: string[]) => names.map((name) => expect.stringContaining(`test_${name} (`));
const stepsFor = (...files: string[]) => ({ steps: files.map((file) => ({ file, symbol: 'total', change: 'Edit.' })) });

/** One attempt, of which the plan names every file. Sent back, the writer gives up. */
async function attempt(command: string, base: Files, change: Record<string, string | null>, plan = {}) {
  const shop = { 'test/one.test.js': null };
  const repo = site.repo({ ...shop, 'andon.yaml': JSON.stringify({ setup: [], verify: [command] }), ...base });
  const edits = Object.entries(change).map(([path, text]) =>
    text === null ? call('delete_file', { path }) : write(path, text),
  );
  const run = await site.run(repo, {
    SPEC: [[planned(Object.keys(change), plan)]],
    IMPLEMENT: [[...edits, wrote()], [wrote('cannot_build')]],
  });
  const verified = run.steps.filter(({ node }) => node === 'verify');
  expect(verified.length || run.reason).toBe(1);
  return { run, step: verified[0]! };
}

describe.each([
  ['JavaScript', JAVASCRIPT],
  ['Python', PYTHON],
])('in %s', (_, language) => {
  const { source, testFile, command, cart, tests, equal } = language;
  const [one, two] = [equal('cart.total(3, 1)', 3), equal('cart.total(3, 2)', 6)];
  const base = { [source]: cart('price'), [testFile('old')]: tests({ one }) };
  const fix = { [source]: cart('price * count'), [testFile('new')]: tests({ two }) };

  it('tests that the source kept from running have not passed', async () => {
    const { run, step } = await attempt(command, base, { ...fix, [source]: cart('0') + language.exit });
    expect([step.outcome, run.proof, run.tests?.passed]).toEqual(['failed', null, 0]);
    expect(run.tests?.failing).toEqual(expect.arrayContaining(named('one')));
  });

  it('a change is not ready when the command finds no test', async () => {
    const { run, step } = await attempt(command, { [source]: cart('price') }, { [source]: cart('price * (') });
    expect([run.status, step.outcome]).toEqual(['needs_human', expect.stringMatching(/failed|stopped/)]);
    expect(run.tests?.passed).toBe(0);
  });

  it('the writer is told of a new test that no check runs', async () => {
    expect((await attempt(language.onlyOld, base, fix)).step.outcome).toBe('failed');
    expect(lastPrompt('IMPLEMENT')).toContain(`No check runs the new tests in ${testFile('new')}`);
  });

  it('an old test fails the change although a new one leaves a mock running', async () => {
    const mocking = { mocks: language.mock };
    // Node gives each file a process, so there the mock has to be in the old test's own file.
    const hiding =
      language === PYTHON ? { [testFile('new')]: tests(mocking) } : { [testFile('old')]: tests({ ...mocking, one }) };
    const { run, step } = await attempt(command, base, { [source]: cart('6'), ...hiding });
    expect([step.outcome, run.tests?.failing]).toEqual(['failed', named('one')]);
  });

  it('a flaky test on the base does not excuse one that the change makes flaky', async () => {
    // Each test takes its results from a pipe, which it chooses by whether it runs on the base (3) or the change (6).
    const folder = mkdtempSync(join(site.root, 'dice-'));
    const pipes = Object.entries({ old3: '.F', old6: 'F', made3: '', made6: 'F' }).map(([name, results]) => {
      execFileSync('mkfifo', [join(folder, name)]);
      const pipe = openSync(join(folder, name), 'r+');
      writeSync(pipe, results.padEnd(100, '.'));
      return pipe;
    });
    site.configure({ sandbox: { mounts: [folder] } });
    const rolls = (name: string) =>
      equal(language.next(`'${folder}/${name}' + ${language.text('cart.total(3, 2)')}`), '.'.charCodeAt(0));
    const flaky = { ...base, [testFile('dice')]: tests({ old: rolls('old'), made: rolls('made') }) };
    const { run, step } = await attempt(command, flaky, { [source]: fix[source]! }).finally(() =>
      pipes.forEach((pipe) => closeSync(pipe)),
    );
    expect([step.outcome, run.tests]).toMatchObject(['failed', { flaky: named('old'), failing: named('made') }]);
    expect(lastPrompt('IMPLEMENT')).toContain('the change has made it flaky');
  });

  it('a fix is ready beside an old red test, proved by name, with the line that no test reads listed', async () => {
    const { run } = await attempt(
      command,
      { ...base, [testFile('red')]: tests({ unrelated: equal('1', 2) }) },
      {
        ...fix,
        [source]: `${cart('price * count', 21)}${language.addition}`,
        [testFile('free')]: tests({ free: equal('cart.free', 0) }, language.importAddition),
      },
    );
    expect(run).toMatchObject({
      ...{ status: 'ready', attempts: 1, proof: 'proved' },
      tests: { passed: 3, failed: 0, added: 2, knownFailing: named('unrelated'), proving: named('two') },
      untested: [{ file: source, startLine: 1, endLine: 1 }],
    });
    expect(lastPrompt('FOREMAN')).toContain('test_unrelated');
  });

  it('a file of mustPass that the base cannot load is held to what the base wrote', async () => {
    const free = (expected: number, first = '') => ({
      [testFile('free')]: tests({ free: equal('cart.total(3, 0)', expected) }, first),
    });
    const red = { ...base, ...free(0, language.importAddition) };
    const plan = { mustPass: ['test_free'], ...stepsFor(source) };
    for (const text of [cart('price + 0'), cart('price') + language.addition]) {
      const { step } = await attempt(command, red, { [source]: text, ...free(3) }, plan);
      expect(step).toMatchObject({ outcome: 'failed', summary: expect.stringContaining('the plan gives no reason') });
    }
    const { run } = await attempt(command, red, { [source]: cart('price * count') + language.addition }, plan);
    expect(run).toMatchObject({ status: 'ready', proof: 'proved' });
  });

  it('the writer gets a failure by name from the middle of more output than is kept', async () => {
    const noisy = { [testFile('new')]: tests({ a: language.print, b: two, c: language.print }) };
    await attempt(command, base, { [source]: cart('price + 0'), ...noisy });
    expect(lastPrompt('IMPLEMENT')).toMatch(/FAILED \S*test_b \(.*not 6/s);
    expect(lastPrompt('IMPLEMENT')).not.toContain('noise noise');
  });
});

describe('a red base', () => {
  const { source, testFile, command, cart, tests, equal } = JAVASCRIPT;
  const red = (expected: number) => ({ [testFile('red')]: tests({ two: equal('cart.total(3, 2)', expected) }) });
  const base = { [source]: cart('price'), [testFile('old')]: tests({ one: equal('cart.total(3, 1)', 3) }), ...red(6) };
  const plan = { mustPass: ['test_two'] };

  it('proves a change by the red test that the plan names', async () => {
    const { run } = await attempt(command, base, { [source]: cart('price * count') }, plan);
    expect(run).toMatchObject({ status: 'ready', proof: 'proved', tests: { proving: named('two') } });
  });

  it('sends back a change that leaves that test red', async () => {
    await attempt(command, base, { [source]: cart('price + 0') }, plan);
    expect(lastPrompt('IMPLEMENT')).toMatch(/test_two\\" must pass, and it fails.*not 6/s);
  });

  it('sends back a change that rewrites that test without a step in the plan', async () => {
    const { step } = await attempt(command, base, { [source]: cart('price + 0'), ...red(3) }, { ...plan, steps: [] });
    expect(step).toMatchObject({ outcome: 'failed', summary: expect.stringContaining('the plan gives no reason') });
  });

  it('does not hide a command that fails behind the red test', async () => {
    const { step } = await attempt(`${command} && grep -q 19 ${source}`, base, { [source]: cart('price', 21) });
    expect(step).toMatchObject({ outcome: 'failed', summary: expect.stringContaining('do not explain') });
  });

  const tax = { 'tax.js': '', 'tax/a.test.js': tests({ taxed: equal('cart.rate', 19) }, "require('../tax');") };
  const both = 'node --test test/ && node --test tax/';

  it('does not hide a second suite that the source ends early', async () => {
    const { step } = await attempt(both, { ...base, ...tax }, { 'tax.js': JAVASCRIPT.exit });
    expect(step).toMatchObject({ outcome: 'failed', summary: expect.stringContaining('test_taxed') });
  });

  it('tolerates a red test in a second suite, which the base never reached', async () => {
    const twice = { ...base, ...tax, [source]: cart('price', 21) };
    const { run } = await attempt(both, twice, { [source]: cart('price * count', 21) }, plan);
    expect(run).toMatchObject({ status: 'ready', tests: { knownFailing: named('taxed') } });
  });

  it('holds a change to a test of mustPass that fails only beside the others', async () => {
    const disturbed = tests({ sets: 'cart.rate = 0;', reads: equal('cart.rate', 19) });
    const files = { [source]: cart('price'), [testFile('old')]: disturbed };
    const { step } = await attempt(command, files, { [source]: cart('price + 0') }, { mustPass: ['test_reads'] });
    expect(step).toMatchObject({ outcome: 'failed', summary: expect.stringContaining('must pass, and it fails') });
  });

  it('goes to a person after one attempt when only its exit code is known', async () => {
    const { run } = await attempt('exit 3', base, { [source]: cart('price * count') });
    expect(run).toMatchObject({ status: 'needs_human', attempts: 1, reason: { code: 'base_fails' } });
  });
});

describe('an ordinary change is ready', () => {
  const { source, testFile, command, cart, tests, equal } = JAVASCRIPT;
  const [one, two] = [equal('cart.total(3, 1)', 3), equal('cart.total(3, 2)', 6)];
  const base = { [source]: cart('price'), [testFile('old')]: tests({ one }) };
  const fixed = { [source]: cart('price * count') };
  const ready = async (...args: Parameters<typeof attempt>) => {
    const { run, step } = await attempt(...args);
    expect([step.summary, run.status]).toEqual([expect.stringContaining('Every check passes'), 'ready']);
    return run;
  };

  it('with a renamed test and a new one, behind a linter', async () => {
    const change = { ...fixed, [testFile('old')]: tests({ single: one, two }) };
    const run = await ready(`node --check ${source} && ${command}`, base, change, stepsFor(source));
    expect(run).toMatchObject({ proof: 'proved', tests: { proving: named('two') } });
  });

  it("with a new snapshot, for which the plan has a step at the test's file", async () => {
    const snapshot = 'test/__snapshots__/card.test.js.snap';
    const card = `assert.equal(cart.total(3, 2), require('node:fs').readFileSync('${snapshot}', 'utf8'));`;
    const files = { ...base, [testFile('card')]: tests({ card }), [snapshot]: '3' };
    const plan = { ...stepsFor(source, testFile('card')), files: [source, testFile('card')] };
    const run = await ready(command, files, { ...fixed, [snapshot]: '6' }, plan);
    expect(run.tests?.removed).toEqual(named('card'));
  });

  it('without a feature, its planned tests and their data', async () => {
    const gift = {
      'gift.js': '',
      [testFile('gift')]: tests({ gift: one }, "require('../gift');"),
      'test/gift.json': '{}',
    };
    const gone = Object.fromEntries(Object.keys(gift).map((path) => [path, null]));
    const run = await ready(command, { ...base, ...gift }, gone, stepsFor('gift.js', testFile('gift')));
    expect(run.tests?.removed).toEqual(named('gift'));
  });

  it('under a threshold on coverage, which only its new tests reach', async () => {
    const covered = `${command} && { ! grep -q '* count' ${source} || grep -q test_two test/*; }`;
    const change = { ...fixed, [testFile('old')]: tests({ one, two }) };
    const run = await ready(covered, base, change, stepsFor(source));
    expect(run.notes.join()).not.toContain('FAIL');
  });

  it("with a project's first test", async () => {
    // As pytest does, this fails where there is no test.
    const strict = `${command} && ls test/*.js`;
    const run = await ready(strict, { [source]: cart('price') }, { ...fixed, [testFile('new')]: tests({ two }) });
    expect(run.proof).toBe('proved');
  });

  it('by an exit code alone, although its script has an option named --test', async () => {
    const run = await ready(`node ${source} --test`, base, fixed);
    expect(run).toMatchObject({ proof: 'exit_code_only', tests: null });
  });
});
