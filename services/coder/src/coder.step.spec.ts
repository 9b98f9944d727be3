import { CART_FILES, fixTotal, QUANTITY_TEST, shell, SHOP, write, wrote } from '@andon/testing';
import { stepFixture, type StepFixture } from '../../../libs/step/test/step-fixture';
import { CoderStep } from './coder.step';
import { Committer } from './committer';

const [OLD_TOKEN, NEW_TOKEN] = ['aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF3hJ5', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].map(
  (rest) => `ghp_${rest}`,
);

let step: StepFixture;
beforeAll(async () => {
  const files = {
    'src/cart.js': `/* ${OLD_TOKEN} */ ${SHOP['src/cart.js']}`,
    'yarn.lock': '# locked\n',
    'edited.txt': 'old\n',
    'deleted.txt': 'deleted\n',
    'from.txt': 'moved\n',
  };
  step = await stepFixture(
    'code',
    ({ agents, secrets, texts, workspaces }) =>
      new CoderStep(agents, new Committer(secrets, texts, workspaces), texts, workspaces),
    files,
  );
});
afterAll(() => step.close());

async function plan(planned = CART_FILES, options?: Parameters<StepFixture['start']>[0]) {
  await step.start(options);
  await step.finish();
  await step.finish({ planned }, 'Count the quantity.');
}

const answer = async () => step.driven.send({ type: 'answer', text: await step.texts.put('Go on.'), allow: false });
const stop = () => step.driven.stop.slice(0, 2);

it('is shown the plan, and commits what git finds, whatever the writer says that it changed', async () => {
  await plan();
  const { outcome, change, sent } = await step.perform([...fixTotal(), wrote('built', 'Done.', ['README.md'])]);
  expect([outcome, change?.files, change?.refused]).toEqual(['passed', CART_FILES, false]);
  expect(sent).toContain('Count the quantity.');
});

describe('an empty diff', () => {
  it('is never a success and never retried', async () => {
    await plan();
    const { change } = await step.perform([wrote('built', 'All done.', CART_FILES)]);
    expect([change, ...stop()]).toEqual([undefined, 'needs_human', 'empty_diff']);
  });

  it('includes rejected work that is submitted again', async () => {
    await plan();
    await step.perform([...fixTotal(), wrote()]);
    await step.finish();
    await step.finish({ outcome: 'failed' }, 'The reviewer says no.');
    const { sent } = await step.perform([wrote()]);
    expect(sent).toMatch(/\+\+\+ b\/src\/cart\.js.*was sent back.*The reviewer says no\./);
    expect(stop()).toEqual(['needs_human', 'empty_diff']);
  });
});

describe('the file tools', () => {
  it('refuse a protected path and a file outside the plan, and the refusals are in the log', async () => {
    await plan();
    const { change, log } = await step.perform([
      write('andon.yaml', ''),
      write('src/tax.js', ''),
      ...fixTotal(),
      wrote(),
    ]);
    expect(change?.files).toEqual(CART_FILES);
    expect(await step.texts.read(log!)).toMatch(/andon\.yaml is a protected path.*not among the plan's files/s);
  });

  it('write a protected path that the operator allows', async () => {
    await plan(['deploy/site.conf'], { allowProtected: ['deploy/*.conf'] });
    const { outcome, change } = await step.perform([write('deploy/site.conf', 'port 81\n'), wrote()]);
    expect([outcome, change?.files]).toEqual(['passed', ['deploy/site.conf']]);
  });
});

describe('a command gets past the file tools, so the diff is refused when it', () => {
  it.each([
    ['moves a protected file away', 'mv deploy/site.conf test/site.conf', 'protected_path', 'deploy/site.conf'],
    [
      'adds a file of which the plan names only the folder or a glob',
      'echo 1 > src/extra.js',
      'out_of_scope',
      'src/extra.js',
    ],
    ['adds a link that leaves the tree', 'ln -s ../../outside test/link', 'out_of_scope', 'test/link'],
    ['edits a lockfile by hand', 'echo "# edited" >> yarn.lock', 'protected_path', 'yarn.lock'],
    [
      'is too large to show whole',
      'head -c 2000000 /dev/zero | tr "\\0" x > test/data.js',
      'diff_too_large',
      'characters',
    ],
  ])('%s', async (_, command, code, named) => {
    await plan([...CART_FILES, 'src', 'src/*']);
    const { reason, change } = await step.perform([QUANTITY_TEST, shell(command), wrote()]);
    expect([reason?.message, change?.refused, ...stop()]).toEqual([
      expect.stringContaining(named),
      true,
      'needs_human',
      code,
    ]);
  });

  it('changes the source in a step that may change only tests', async () => {
    await plan(CART_FILES, { nodes: { code: { role: 'TESTS' } } });
    const { sent } = await step.perform([...fixTotal(), shell('echo >> src/cart.js'), wrote()]);
    expect(sent).toContain('your role may change only tests');
    expect(stop()).toEqual(['needs_human', 'outside_role']);
  });
});

it.each([
  ['tighten', 50, 1],
  ['not loosen', 1, 50],
])("lets a repository %s the operator's limit on files", async (_, operator, repository) => {
  await plan(CART_FILES, { limits: { files: operator }, project: { limits: { files: repository } } });
  await step.perform([...fixTotal(), wrote()]);
  expect(stop()).toEqual(['needs_human', 'diff_too_large']);
});

it('shows a refused change to the next attempt, which starts without it', async () => {
  await plan();
  await step.perform([shell('echo 1 > src/extra.js'), wrote()]);
  await answer();
  const { change, sent } = await step.perform([...fixTotal(), wrote()]);
  expect(sent).toMatch(/NOT in your working tree.*src\/extra\.js/);
  expect(change?.files).toEqual(CART_FILES);
});

describe('a secret', () => {
  it.each([
    ['source', [...fixTotal(`// ${NEW_TOKEN}\n`)], 'src/cart.js (GITHUB_TOKEN)'],
    [
      'a binary file',
      [shell(`head -c 4000 /dev/zero > test/blob.bin; echo ' ${NEW_TOKEN}' >> test/blob.bin`)],
      'test/blob.bin',
    ],
  ])('in %s stops the run, and the change is not stored', async (_, turns, named) => {
    await plan();
    const { reason, change, log } = await step.perform([...turns, wrote()]);
    expect([reason?.message, change, ...stop()]).toEqual([
      expect.stringContaining(named),
      undefined,
      'needs_human',
      'secret_in_diff',
    ]);
    expect(await step.texts.read(log!)).not.toContain(NEW_TOKEN);
  });

  it('that the base already holds may move', async () => {
    await plan();
    expect((await step.perform([...fixTotal(`// ${OLD_TOKEN}\n`), wrote()])).outcome).toBe('passed');
  });
});

describe('a writer that does not finish', () => {
  it('keeps its work when it asks for more files, less what the new plan no longer names', async () => {
    await plan([...CART_FILES, 'edited.txt', 'deleted.txt', 'from.txt', 'to.txt', 'new.txt']);
    const work = shell('echo new | tee edited.txt new.txt; rm deleted.txt; mv from.txt to.txt');
    const asking = wrote('needs_files', 'Tax needs a file.', ['tax.txt']);
    expect((await step.perform([...fixTotal(), work, asking])).outcome).toBe('needs_files');
    await step.finish({ planned: [...CART_FILES, 'tax.txt'] });

    const { change, notes, sent } = await step.perform([write('edited.txt', '2\n'), write('tax.txt', '0\n'), wrote()]);
    expect(change?.files).toEqual(['src/cart.js', 'tax.txt', 'test/quantity.test.js']);
    expect([sent, notes]).toEqual([
      expect.stringMatching(/put back.*edited\.txt/),
      [expect.stringContaining('edited.txt')],
    ]);
  });

  it('keeps its work when it stops to ask a person, and may then submit that unchanged', async () => {
    await plan();
    const first = await step.perform([...fixTotal(), wrote('cannot_build', 'Which currency?')]);
    expect(stop()).toEqual(['needs_human', 'cannot_build']);
    await answer();
    const second = await step.perform([wrote()]);
    expect([second.outcome, second.change?.tree]).toEqual(['passed', first.change!.tree]);
  });

  it('stops the run with its own fault, not with the stray file that it left', async () => {
    await plan();
    await step.perform([shell('echo 1 > scratch.txt'), { status: 401 }]);
    expect(stop()).toEqual(['needs_human', 'login_expired']);
  });
});
