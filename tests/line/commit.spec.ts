import { CART_FILES, createSite, git, fixTotal, planned, shell, write, wrote, type Site } from '@andon/testing';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

const lastSent = (role: 'IMPLEMENT' | 'FOREMAN') => site.model.from(role).at(-1)!.text;
const LOCK = JSON.stringify({ name: 'shop', lockfileVersion: 3, packages: { '': { name: 'shop' } } });

it('commits what was planned or written on purpose, in any folder and whatever git ignores, and no output', async () => {
  const repo = site.repo({ 'release.js': '// release\n', '.gitignore': 'lib/\n*.log\n' });
  const files = ['release.js', 'build/release.js', 'src/lib/format.js', 'dist/made.js'];
  const made =
    'build/out.js dist/made.js dist/out.js test/named.log test/run.log test/node_modules/a.js test/__pycache__/a.pyc';
  const run = await site.run(repo, {
    SPEC: [[planned([...CART_FILES, ...files])]],
    IMPLEMENT: [
      [
        ...fixTotal(),
        write('src/lib/format.js', '// format\n'),
        shell(`for at in ${made}; do mkdir -p $(dirname $at); echo "// $at" >$at; done; git mv release.js build`),
        wrote('built', 'Done.', ['./test/named.log', 'dist/out.js']),
      ],
    ],
  });
  expect(run.status).toBe('ready');
  expect(git(repo, 'diff', '--name-only', '--no-renames', 'HEAD', run.branch!).split('\n')).toEqual(
    [...CART_FILES, ...files, 'test/named.log'].sort(),
  );
  expect(lastSent('FOREMAN')).toMatch(/although git ignores them: src\/lib\/format.js, test\/named.log/);
  expect(lastSent('FOREMAN')).toMatch(/not in the change: test\/run.log, dist\/out.js, test\/node_modules\./);
});

it('refuses a lockfile that was edited by hand, also after an answer, until a person allows it', async () => {
  const edit = write('package-lock.json', `${LOCK}\n\n`);
  const run = await site.run(site.repo({ 'package-lock.json': LOCK }), {
    IMPLEMENT: [[...fixTotal(), edit, wrote()], [wrote()]],
  });
  expect(run.reason).toMatchObject({ code: 'protected_path', message: expect.stringContaining('package-lock.json') });
  expect((await site.resume('answer', run.id, 'Go on.')).reason?.code).toBe('empty_diff');
  site.play({ IMPLEMENT: [[...fixTotal(), edit, wrote()]] });
  expect((await site.resume('answer', run.id, 'Again.')).reason?.code).toBe('protected_path');
  site.play({ IMPLEMENT: [[wrote()]] });
  expect(await site.resume('retry', run.id, '--allow-protected', 'package-lock.json')).toMatchObject({
    status: 'ready',
    files: ['package-lock.json', ...CART_FILES],
  });
});

it('fails a check that reads the changed files from git, on the branch that the run will have', async () => {
  const lint =
    'git branch --show-current; for at in $(git diff --name-only main); do ! grep -Hn TODO $at || exit 1; done';
  const repo = site.repo({ 'andon.yaml': JSON.stringify({ setup: [], verify: [lint] }) });
  const run = await site.run(repo, {
    IMPLEMENT: [
      [...fixTotal('// TODO\n'), wrote()],
      [...fixTotal(), wrote()],
    ],
  });
  expect(run).toMatchObject({ status: 'ready', attempts: 2 });
  expect(lastSent('IMPLEMENT')).toMatch(new RegExp(`${run.branch}\\W.*src/cart.js:\\d+:// TODO`, 's'));
});
