import { checkOf, declaring, edited, factsOf, FILE, green, red, skipped, suite } from '../../test/results';
import { blindChecks, failureOf, judge, summarise } from './verdict';

const OTHER = 'test/b.test.js';
const judged = (base, change, facts = {}, withBaseTests?) =>
  judge({ base: [base], change: [change], withBaseTests: withBaseTests && [withBaseTests] }, factsOf(facts));
const failure = (...args: Parameters<typeof judged>) => failureOf(judged(...args));
const texts = (text: string, path = FILE) => ({ baseTexts: new Map([[path, text]]) });
const [a, b] = [green('a'), green('b')];

it('passes nothing without a check', () => {
  expect(failureOf(judge({ base: [], change: [] }, factsOf()))).toBe('No check ran.');
});

describe('a change fails', () => {
  const known = checkOf([a, red('old')]);
  it.each([
    ['no test', checkOf([]), checkOf([]), 'No test passed'],
    ['only skips', checkOf([skipped('a')]), checkOf([skipped('a')]), 'No test passed'],
    ['a red test, whatever the exit code', checkOf([a]), checkOf([red('a')], { exitCode: 0 }), '1 test failed: a'],
    ['a vanished test', checkOf([a, b]), checkOf([a]), 'did not run now: b'],
    ['a new skip', checkOf([a, b]), checkOf([a, skipped('b')]), 'did not run now: b'],
    ['no names where the base has some', checkOf([a]), checkOf(0), 'did not run now: a'],
    ['a new failure beside a known one', known, checkOf([red('a'), red('old')]), '1 test failed: a'],
    ['a linter that fails before known failures', known, checkOf(1), 'exit code 1'],
    ['a linter that fails after green tests', known, checkOf([a, green('old')], { exitCode: 1 }), 'exit code 1'],
    ['a linter that fails behind known failures', known, { ...known, hidesFailure: true }, 'do not explain'],
    ['another exit code for the same failures', known, { ...known, exitCode: 2 }, 'do not explain'],
    ['a crash after the known failures', known, checkOf([a, red('old')], { isPartial: true }), 'do not explain'],
    ['a timeout after the known failures', known, { ...known, fault: 'timeout' }, 'exit code 1'],
    ['a newly broken suite', known, checkOf([a, red('old')], { broken: [suite(OTHER)] }), `ended early: ${OTHER}`],
    ['a runner that exits early with 0', checkOf([a]), checkOf([a], { isPartial: true }), 'stopped before the end'],
  ])('with %s', (_, base, change, words) => {
    expect(failure(base, change, texts(declaring('a', 'b')))).toContain(words);
  });
});

describe('a red base', () => {
  it('is tolerated and named, also as a broken suite, or with fewer failures', () => {
    const broken = [suite(OTHER)];
    const base = checkOf([a, red('x'), red('y')], { broken, exitCode: 2 });
    const findings = judged(base, checkOf([a, red('x'), green('y')], { broken }));
    expect([failureOf(findings), blindChecks(findings)]).toEqual([undefined, []]);
    expect(summarise(findings)).toMatchObject({
      passed: 2,
      failed: 0,
      knownFailing: [`x (${FILE})`, OTHER],
      fixed: [`y (${FILE})`],
    });
  });

  it('keeps its red test through a move, or a random name', () => {
    const files = [{ ...edited(OTHER, '', ''), previousPath: FILE }];
    expect(failure(checkOf([a, red('x')]), checkOf([green('a', OTHER), red('x', OTHER)]), { files })).toBeUndefined();
    expect(failure(checkOf([a, red('port 40123')]), checkOf([a, red('port 51877')]))).toBeUndefined();
  });

  it.each([
    ['only an exit code', checkOf(1), checkOf(1), 1],
    ['green tests and a red linter', checkOf([a], { exitCode: 1 }), checkOf([a], { exitCode: 1 }), 1],
    ['no green test', checkOf([red('x')]), checkOf([red('x')]), 1],
    ['an exit code that the change turns to 0', checkOf(1), checkOf(0), 0],
    ['no test, where the change has a red one', checkOf([], { exitCode: 5 }), checkOf([red('x')]), 0],
  ])('with %s leaves that many checks for a person', (_, base, change, count) => {
    expect(blindChecks(judged(base, change))).toHaveLength(count);
  });
});

describe('a test that is gone', () => {
  const files = [edited(FILE, declaring('a', 'b'), declaring('a', 'c'))];
  const facts = { files, ...texts(declaring('a', 'b')) };

  it('is named as removed if the plan has a step for its file, and the change edits that', () => {
    const findings = judged(checkOf([a, b]), checkOf([a]), { ...facts, explained: [FILE] });
    expect([failureOf(findings), summarise(findings)?.removed]).toEqual([undefined, [`b (${FILE})`]]);
    expect(failure(checkOf([a, b]), checkOf([a]), { ...facts, files: [], explained: [FILE] })).toContain('b');
    expect(failure(checkOf([a, b]), checkOf([a]), facts)).toContain('did not run now: b');
  });

  it('has no leave from the plan if the source keeps it from running', () => {
    expect(failure(checkOf([a, b]), checkOf([a]), { ...facts, explained: [FILE] }, checkOf([a]))).toContain('b');
  });

  it('may have been renamed', () => {
    expect(failure(checkOf([a, b]), checkOf([a, green('c')]), facts, checkOf([a, b]))).toBeUndefined();
  });

  it('is found by its function where the runner names no file', () => {
    const [one, two] = [green('TestOne', null), green('TestTwo/empty', null)];
    const go = { files: [edited('a_test.go', 'func TestTwo(t *testing.T) {', '')] };
    expect(failure(checkOf([one, two]), checkOf([one]), { ...go, explained: ['a_test.go'] })).toBeUndefined();
    expect(
      failure(checkOf([one, green('TestThree', null)]), checkOf([one]), { ...go, explained: ['a_test.go'] }),
    ).toContain('TestThree');
  });

  it.each([
    ['cases from data', ['test_rate[de]', 'test_rate[fr]'], ['test_rate[de]'], 'def test_rate(country):'],
    ['titles from data', ['rates > EUR', 'rates > DEM'], ['rates > EUR'], 'for (const c of ALL) test(c, run)'],
    ['random letters', ['greets kqzx'], ['greets wmbt'], 'test(`greets ${random()}`, run)'],
    ['a temporary path', ['reads /tmp/aQx/f'], ['reads /tmp/Zpe/f'], ''],
    ['a line number', ['add (line 5)', 'sub (line 9)'], ['add (line 7)'], 'fn add'],
  ])('is no loss with %s', (_, before, after, text) => {
    const [base, change] = [before, after].map((names) => checkOf(names.map((name) => green(name))));
    expect(failure(base, change, texts(text))).toBeUndefined();
  });

  it('is a loss when all the cases are gone', () => {
    const plain = green('test_plain');
    expect(failure(checkOf([plain, green('test_rate[de]')]), checkOf([plain]), texts('def test_plain():'))).toContain(
      'test_rate[de]',
    );
  });

  it('may go with settings that a person allowed', () => {
    expect(failure(checkOf([a]), checkOf(0), { settings: 'allowed' })).toBeUndefined();
  });
});

describe('a file of new tests that no check reports', () => {
  const adding = (path: string, text = declaring('new')) => ({
    files: [edited(path, undefined, text)],
    basePaths: [FILE, 'test/browser/old.test.js', 'test/old.slow.test.js'],
  });

  it.each([OTHER, 'test/deep/b.test.js', 'src/b.spec.js', 'test/utils.test.js', 'test/common/b.test.js'])(
    'fails as %s',
    (path) => {
      expect(failure(checkOf([a]), checkOf([a]), adding(path))).toContain(`No check runs the new tests in ${path}`);
    },
  );

  it('is not run because an old test has the same name', () => {
    expect(failure(checkOf([a]), checkOf([a]), adding(OTHER, declaring('a')))).toContain(OTHER);
  });

  it.each([
    ['test/fixtures/b.test.js'],
    ['test/helpers.js'],
    ['templates/app/b.test.js'],
    ['test/b.test-d.ts'],
    ['e2e/b.test.js'],
    ['test/browser/b.test.js'],
    ['test/b.slow.test.js'],
    ['test/data.js', 'module.exports = [];'],
    [OTHER, "test.skip('new', () => {});"],
  ])('is no alarm as %s', (...[path, text]: string[]) => {
    expect(failure(checkOf([a]), checkOf([a]), adding(path, text))).toBeUndefined();
  });
});

describe('mustPass', () => {
  const name = 'cart > counts two';
  const base = checkOf([green('counts two more'), red(name)]);
  const outcome = (wanted: string, ...tests) =>
    failure(base, checkOf([green('counts two more'), ...tests]), { mustPass: [wanted] });

  it.each([name, 'counts two', 'Cart: counts two', `${FILE}::cart::counts two`, FILE])(
    'holds a change to "%s"',
    (wanted) => {
      expect([outcome(wanted, green(name)), outcome(wanted, red(name)), outcome(wanted)]).toEqual([
        undefined,
        expect.stringContaining('and it fails'),
        expect.stringContaining('did not run'),
      ]);
    },
  );

  it.each(['counts three', '', '...'])('is not met by "%s", which names no test', (wanted) => {
    expect(outcome(wanted, green(name))).toContain('no check ran a test of that name');
  });

  it('is met without names only by a red check that turns green', () => {
    expect(failure(checkOf(1), checkOf(0), { mustPass: ['x'] })).toBeUndefined();
    expect(failure(checkOf(0), checkOf(0), { mustPass: ['x'] })).toContain('no check ran');
  });
});

it('ends the lists of a summary, and counts the rest', () => {
  const tests = Array.from({ length: 250 }, (_, index) => red(`t${index}`));
  const summary = summarise(judged(checkOf([]), checkOf(tests)));
  expect([summary?.failed, summary?.failing.length, summary?.omitted]).toEqual([250, 200, 50]);
});
