import {
  call,
  CART_FILES,
  createSite,
  git,
  fixTotal,
  planned,
  QUANTITY_TEST,
  shell,
  type Site,
  TICKET,
  totalWith,
  write,
  wrote,
} from '@andon/testing';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

const sentTo = (role: Parameters<Site['model']['from']>[0]) => site.model.from(role).at(-1)!.text;

it('takes a pnpm workspace that gains a dependency in mid-step to ready', async () => {
  const prices = (dependencies?: object) => JSON.stringify({ name: 'prices', version: '1.0.0', dependencies });
  const repo = site.repo({
    'andon.yaml': null,
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'pnpm-lock.yaml':
      "lockfileVersion: '9.0'\nsettings:\n  autoInstallPeers: true\n  excludeLinksFromLockfile: false\n" +
      'importers:\n  .: {}\n  packages/prices: {}\n',
    'packages/prices/package.json': prices(),
  });
  const files = ['packages/prices/index.js', 'packages/prices/package.json', ...CART_FILES];

  const run = await site.run(repo, {
    SPEC: [[planned(files)]],
    IMPLEMENT: [
      [
        write('packages/prices/index.js', "exports.count = (n) => (require('is-number')(n) ? n : 1);\n"),
        write('packages/prices/package.json', prices({ 'is-number': '7.0.0' })),
        call('update_dependencies', {}),
        shell(`node -p "'counted ' + require('./packages/prices').count(21) * 2"`),
        write('src/cart.js', totalWith("item.price * require('../packages/prices').count(item.quantity)")),
        QUANTITY_TEST,
        wrote(),
      ],
    ],
  });

  expect([run.status, run.reason]).toEqual(['ready', null]);
  expect(sentTo('IMPLEMENT')).toMatch(/Andon rewrote pnpm-lock\.yaml.*counted 42/s);
  expect(git(repo, 'diff', '--name-only', 'main', run.branch!).split('\n')).toEqual(
    [...files, 'pnpm-lock.yaml'].sort(),
  );
  expect(sentTo('SECURITY')).toContain('is-number 7.0.0');
}, 300_000);

it("sends a failed lock back to the writer with the tool's output", async () => {
  const lock = { name: 'shop', lockfileVersion: 3, requires: true, packages: { '': { name: 'shop' } } };
  const repo = site.repo({ 'package-lock.json': `${JSON.stringify(lock, null, 2)}\n` });
  const manifest = git(repo, 'show', 'main:package.json');
  const run = await site.run(repo, {
    SPEC: [[planned(['package.json', ...CART_FILES])]],
    IMPLEMENT: [
      [
        ...fixTotal(),
        write('package.json', manifest.replace('{', '{ "dependencies": { "pens": "nonsense:1" },')),
        wrote(),
      ],
      [write('package.json', `${manifest}\n`), wrote()],
    ],
  });

  expect(sentTo('IMPLEMENT')).toContain('Unsupported URL Type');
  expect([run.status, run.files]).toEqual(['ready', CART_FILES]);
}, 300_000);

it('refuses a submodule and an LFS file by name, before any model is called', async () => {
  const withLfs = site.repo({
    '.gitattributes': '*.bin filter=lfs\n',
    'data.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 1\n`,
  });
  const withSubmodule = site.repo();
  git(withSubmodule, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},vendor/lib`);
  git(withSubmodule, 'commit', '--message=Add a submodule');

  site.play();
  for (const [repo, cause] of [
    [withLfs, 'data.bin in Git LFS'],
    [withSubmodule, 'submodule at vendor/lib'],
  ]) {
    expect(await site.andon('run', TICKET, '--repo', repo)).toMatchObject({
      failed: true,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(site.model.from('TRIAGE')).toEqual([]);
});
