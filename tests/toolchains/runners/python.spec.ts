import { workspaceFixture } from '@andon/testing';
import { runCheck } from '@andon/workspace';
import { describeRunners, type RunnerCase } from './contract';

const FILES = {
  Makefile: 'test:\n\tPYTHONPATH=. $(RUN)\n',
  'ran.py': `import os, subprocess
def ran(name):
    with open('/tmp/ran', 'a') as log: print(name, file=log)
    if os.environ.get('FAULT') == 'exit-in-' + name: os._exit(0)
    if os.environ.get('FAULT') == 'nested':
        env = {key: value for key, value in os.environ.items() if key != 'FAULT'}
        inner = subprocess.run(env['INNER'] + ' 2>&1', shell=True, env=env, stdout=subprocess.PIPE, text=True)
        assert 'totals' in inner.stdout
`,
  'shop.py': `import os, sys
fault = os.environ.get('FAULT')
if fault == 'exit-at-import': sys.exit(0)
if fault == 'kill-at-import': os._exit(0)
if fault == 'failed-import': import no_such_module
`,
  'tests/__init__.py': '',
  'tests/test_cart.py': `import unittest, shop
from ran import ran
class Cart(unittest.TestCase):
    def test_adds(self): ran('adds')
    def test_totals(self):
        ran('totals')
        for price in (1, 2):
            with self.subTest(price=price): self.assertEqual(price, 2, 'wrong total')
    @unittest.skip('not yet')
    def test_later(self): ran('later')
`,
  'tests/test_tax.py': `import unittest
from ran import ran
class Tax(unittest.TestCase):
    def test_rounds(self): ran('rounds')
`,
  'tests/test_empty.py': '',
  'settings.py': "SECRET_KEY = 'none'\n",
  'manage.py': `import os
from django.core.management import execute_from_command_line
os.environ['DJANGO_SETTINGS_MODULE'] = 'settings'
if __name__ == '__main__': execute_from_command_line()
`,
  'pytest.ini': '[pytest]\ntestpaths = tests\n',
  'phases/test_phases.py': `import pytest, uuid
@pytest.fixture
def leaky():
    yield
    raise OSError('left open')
def test_teardown(leaky): pass
@pytest.mark.xfail
def test_known(): assert False
@pytest.mark.parametrize('key', [uuid.uuid4().hex])
def test_random(key): pass
`,
};

const caseOf = (runner: string, command: string, separator = '.'): RunnerCase => ({
  runner,
  command,
  wrapped: `make test RUN='${command}'`,
  ids: {
    adds: `tests/test_cart.py::Cart${separator}test_adds`,
    totals: `tests/test_cart.py::Cart${separator}test_totals`,
    later: `tests/test_cart.py::Cart${separator}test_later`,
    rounds: `tests/test_tax.py::Tax${separator}test_rounds`,
  },
});

const check = describeRunners(FILES, ['python3 -m venv .venv', 'pip install pytest pytest-xdist django tblib'], {
  pytest: caseOf('pytest', '.venv/bin/python -m pytest', '::'),
  'pytest with xdist': caseOf('pytest', 'pytest -n 1 --max-worker-restart 1', '::'),
  unittest: caseOf('unittest', 'python3 -m unittest'),
  Django: caseOf('django', 'python3 manage.py test tests'),
});

it("judges a pytest test by all of its phases, and finds it again when its parameter's name changes", async () => {
  const { report } = await check('pytest phases');
  expect(report?.tests.map(({ status }) => status)).toEqual(['failed', 'skipped', 'passed']);
  const again = await check('pytest phases', { only: report!.tests.slice(2) });
  expect(again.report?.tests).toMatchObject([{ name: expect.stringMatching(/^test_random\[/), status: 'passed' }]);
});

it.each(['pytest -x', 'python3 -m unittest --failfast'])('knows that `%s` stopped early', async (command) => {
  expect((await check(command)).report).toMatchObject({ isPartial: true, broken: [] });
});

it("reads Django's parallel runs", async () => {
  const { report } = await check('python3 manage.py test tests --parallel 2');
  expect(report?.tests.map(({ status }) => status).sort()).toEqual(['failed', 'passed', 'passed', 'skipped']);
});

it('reports nothing of a program without tests, and leaves PYTHONPATH unset', async () => {
  const { stdout, report } = await check(`python3 -c 'import unittest'; echo "\${PYTHONPATH-unset}"`);
  expect([stdout.split('\n')[0], report]).toEqual(['unset', undefined]);
});

it.each([
  ['no virtualenv', []],
  ['a virtualenv that git does not ignore', ['python3 -m venv --without-pip env && rm -f env/.gitignore']],
])('reads a project with %s, and leaves nothing to commit', async (_, setup) => {
  const workspace = await (await workspaceFixture(FILES, { setup })).open({ hide: () => false });
  try {
    const { report } = await runCheck(workspace, 'PATH=env/bin:$PATH python3 -m unittest', { timeoutMs: 60_000 });
    expect(report?.tests).toHaveLength(4);
    expect((await workspace.snapshot('Nothing')).diff.files).toEqual([]);
  } finally {
    await workspace.close();
  }
});
