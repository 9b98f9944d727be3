import { createSite, planned, SHOP, totalTest, totalWith, write, wrote, type Site } from '@andon/testing';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const API_TEST = `import shutil, sys, unittest
class Api(unittest.TestCase):
    def test_has_its_own_programs_on_path(self):
        self.assertEqual(shutil.which("pip"), sys.prefix + "/bin/pip")
        self.assertTrue(sys.prefix.endswith("/api/.venv"))
`;

const TWO_PROJECTS = {
  ...Object.fromEntries(Object.keys(SHOP).map((path) => [path, null])),
  ...Object.fromEntries(['package.json', 'src/cart.js', 'test/one.test.js'].map((path) => [`web/${path}`, SHOP[path]])),
  'api/pyproject.toml': '[project]\nname = "api"\nversion = "1"\n',
  'api/test_api.py': API_TEST,
};

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

it('takes two projects with no andon.yaml to ready, and verifies the one that changed', async () => {
  const [cart, test] = ['web/src/cart.js', 'web/test/quantity.test.js'];
  const evidence = [{ file: cart, line: 1, note: 'Only the price is added.' }];
  const run = await site.run(site.repo(TWO_PROJECTS), {
    TRIAGE: [[{ answer: { verdict: 'confirmed', summary: 'The total leaves out the quantity.', evidence } }]],
    SPEC: [[planned([cart, test])]],
    IMPLEMENT: [
      [
        write(cart, totalWith('item.price * item.quantity')),
        write(test, totalTest('counts quantities', '[{ price: 3, quantity: 2 }]', 6)),
        wrote(),
      ],
    ],
  });
  expect(run).toMatchObject({ status: 'ready', files: [cart, test] });

  const checks = run.steps.map((step) => step.checks).filter((each) => each?.length);
  const web = { command: 'cd web || exit; npm test', exitCode: 0 };
  const api = { command: 'cd api || exit; . .venv/bin/activate && python -m unittest', exitCode: 0 };
  expect(checks).toMatchObject([[web, api], [web]]);
}, 300_000);

it('has init write what `andon check` accepts', async () => {
  const repo = site.repo(TWO_PROJECTS);
  expect((await site.andon('init', '--repo', repo)).stdout).toContain('verify  in web: npm test');
  expect(readFileSync(join(repo, 'andon.yaml'), 'utf8')).toContain("cwd: web\n    paths: [web/**, '*.*']");
  expect((await site.andon('check', join(repo, 'andon.yaml'))).exitCode).toBe(0);
});

it('has init refuse to write an andon.yaml that would hide an andon.yml', async () => {
  const repo = site.repo({ 'andon.yaml': null, 'andon.yml': 'protectedPaths: [deploy/**]\n' });
  expect((await site.andon('init', '--repo', repo, '--force')).stderr).toContain('Rename it to andon.yaml');
  expect(existsSync(join(repo, 'andon.yaml'))).toBe(false);
});
