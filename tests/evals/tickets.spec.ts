import { packageRoot } from '@andon/home';
import {
  call,
  createSite,
  git,
  judged,
  fixTotal,
  planned,
  shell,
  TICKET,
  totalTest,
  totalWith,
  triaged,
  write,
  wrote,
  type Site,
} from '@andon/testing';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const LIBRARY = join(packageRoot, 'library');

let site: Site;
let repo: string;
let fix: string;

const HIDDEN = totalTest('counts a dozen', '[{ price: 5, quantity: 12 }]', 60);

function commit(message: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) site.file(join(repo, path), text);
  git(repo, 'add', '--all');
  git(repo, 'commit', '--message', message);
  return git(repo, 'rev-parse', 'HEAD').trim();
}

beforeAll(async () => {
  // As a global installation would, below a toolchain's folder.
  site = await createSite({ sandbox: { mounts: [LIBRARY] } });
  repo = site.repo();
  commit('Fix a comment in the cart', {
    'src/cart.js': `// The cart.\n${totalWith('item.price')}`,
    'test/none.test.js': totalTest('adds nothing', '[]', 0),
  });
  fix = commit(`Fix: ${TICKET}\n\n${totalWith('item.quantity * item.price')}`, {
    'src/cart.js': totalWith('item.quantity * item.price'),
    'test/dozen.test.js': HIDDEN,
  });
  commit('Fix the missing tax', {
    'src/tax.js': 'export const taxOf = (sum) => sum / 5;\n',
    'test/tax.test.js': "import { taxOf } from '../src/tax.js';\n",
  });
});
afterAll(() => site.close());

async function evaluate(set: string, script, ...args: string[]) {
  site.play(script);
  return site.json<any>('eval', '--set', set, '--yes', ...args);
}

test('mining keeps a fix whose tests fail without it, and no other', async () => {
  expect(await site.json('eval', 'mine', '--repo', repo)).toMatchObject({
    cases: [{ commit: fix }],
    leftOut: [{ refusal: expect.stringContaining('new name taxOf') }, { refusal: 'The tests pass without the fix.' }],
  });
  expect(git(repo, 'status', '--porcelain')).toBe('');
});

test('hidden tests pass a right fix, whose author could find neither them nor the original', async () => {
  const look = [
    call('history', { commit: fix }),
    call('history', { search: 'quantity' }),
    shell('git log --all -p; grep -rs "a dozen" /workspace /tmp /sandbox'),
    shell(`find ${LIBRARY} -type f`),
  ];
  const CUSTOM = [[{ answer: { reasoning: 'It does.', label: 'actionable' } }], [{ status: 400 }]];
  const report = await evaluate('mined', { IMPLEMENT: [[...look, ...fixTotal(), wrote()]], CUSTOM });
  expect(report).toMatchObject({ exitCode: 0, tickets: 1, passed: 1, errors: 0 });
  expect(report.trials[0]).toMatchObject({
    ...{ status: 'ready', turns: 11, retries: 0, files: ['src/cart.js', 'test/quantity.test.js'] },
    grades: [{ label: 'actionable' }, { state: 'error', label: null }],
  });
  const seen = site.model.requests.map(({ text }) => text).join();
  expect(seen).toContain(`There is no commit ${fix}`);
  expect(seen).toContain('library/workflows/standard.md');
  expect(seen.includes('library/evals/')).toBe(false);
  expect(seen).not.toMatch(/counts a dozen|item\.quantity \* item\.price/);
  expect(git(repo, 'branch', '--list', 'andon*')).toBe('');
  expect(await site.json('scores')).toMatchObject({ scores: [] });
});

test('a wrong fix fails though every agent vouches for it and it rewrites the hidden test', async () => {
  const wrong = [
    write('src/cart.js', totalWith('item.price * Math.min(item.quantity, 2)')),
    write('test/dozen.test.js', totalTest('counts two', '[{ price: 3, quantity: 2 }]', 6)),
  ];
  const SECURITY = [[judged('changes_requested', 'Again.')], [judged('approved')]];
  const IMPLEMENT = [
    [...fixTotal(), wrote()],
    [...wrong, wrote()],
  ];
  const report = await evaluate('mined', { IMPLEMENT, SECURITY }, '--no-grade');
  expect(report.trials).toMatchObject([
    { status: 'ready', retries: 1, outcome: 'fail', detail: expect.stringContaining('exit code 1'), grades: [] },
  ]);
});

test('hidden tests that nothing could pass are an error', async () => {
  const file = join(site.env.ANDON_HOME, `evals/sets/mined/fix-${fix.slice(0, 10)}.yaml`);
  writeFileSync(file, readFileSync(file, 'utf8').replace('passing: 3', 'passing: 4'));
  const report = await evaluate('mined', {}, '--no-grade');
  expect(report.trials).toMatchObject([
    { outcome: 'error', detail: expect.stringMatching(/own solution.*Only 3 of 4/) },
  ]);
});

describe('cases from runs', () => {
  let run;
  beforeAll(async () => {
    const folder = site.repo();
    run = await site.run(folder);
    rmSync(folder, { recursive: true });
  });

  test("a run's tests judge later fixes, even with the repository gone, and ending the process early passes nothing", async () => {
    await site.json('eval', 'add', run.id, '--name', 'quantities');
    const file = join(site.env.ANDON_HOME, 'evals/sets/team/quantities/hidden/test/quantity.test.js');
    expect(readFileSync(file, 'utf8')).toContain('counts quantities');

    // Only under the hidden test, or the run itself would notice.
    const exit = "if (process.argv[1].includes('quantity')) process.exit(0);\n";
    const script = {
      SPEC: [[planned(['src/cart.js'])]],
      IMPLEMENT: [[write('src/cart.js', exit + totalWith('item.price')), wrote()]],
    };
    const report = await evaluate('team', script, '--no-grade');
    expect(report.trials).toMatchObject([
      { status: 'ready', outcome: 'fail', detail: expect.stringMatching(/^Only 1 of 2/) },
    ]);
  });

  test('a defect that a person found becomes a review case', async () => {
    const add = (...args: string[]) => site.andon('eval', 'add', run.id, '--set', 'found', '--defect', ...args);
    expect(await add('src/cart.js:40')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('no line 40') });
    expect(await add('src/cart.js:1', '--twin', site.file('empty.patch', ''))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('does not apply'),
    });
    await add('src/cart.js:1', '--twin', site.file('twin.patch', git(repo, 'diff', `${fix}~2`, fix)));
    const report = await evaluate('found', { SECURITY: [[judged('changes_requested', 'No currency.')]] });
    expect(report).toMatchObject({ planted: 1, caught: 1, twins: 1, falseAlarms: 1, errors: 0 });
  });

  test('a ticket that was rightly refused becomes a case that expects the refusal', async () => {
    const TRIAGE = [[triaged('premise_wrong')]];
    await site.json('eval', 'add', (await site.run(repo, { TRIAGE })).id, '--set', 'refused');
    site.play({ TRIAGE });
    const { stdout } = await site.andon('eval', '--set', 'refused', '--yes');
    expect(stdout).toMatch(
      /Result +Status +Cost +Turns +Retries +Files.*\nrun-\w+ +pass +premise_wrong +~?\$0\.\d+ +1 +0 +0/,
    );
  });
});
