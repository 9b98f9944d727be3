import { hostEnvFor, LAYERINGS, workspaceFixture } from '@andon/testing';

const project = (backend: string) => ({
  'pyproject.toml': `[project]\nname = "adder"\nversion = "1"\ndependencies = ["six"]\n[build-system]\n${backend}\n`,
  'src/adder/__init__.py': 'import six\ndef add(a, b): return a + b\n',
  'tests/test_add.py': `import unittest, adder
class Add(unittest.TestCase):
    def test_add(self): self.assertEqual(adder.add(1, 1), 2)
`,
});
const SETUPTOOLS = 'requires = ["setuptools"]';
const HATCH = 'requires = ["hatchling"]\nbuild-backend = "hatchling.build"';
const VENV = 'python3 -m venv .venv';
const UV = 'python3 -m venv ~/.uv && ~/.uv/bin/pip install uv';
const TEST = 'python3 -m unittest discover tests';
const BREAK = "sed -i 's/a + b/a - b/' src/adder/__init__.py";

it.each([
  ['an editable install', 'overlay', HATCH, [VENV, 'pip install -e .']],
  ['a copied install', 'copy', SETUPTOOLS, [VENV, 'pip install .']],
  [
    'a wheel that setup built',
    'overlay',
    SETUPTOOLS,
    [VENV, 'pip wheel --no-deps -w dist . && pip install -f dist adder'],
  ],
  ["uv's copied install", 'overlay', HATCH, [UV, '~/.uv/bin/uv sync --no-editable']],
] as const)(
  'judges the change and not the base with %s, by %s',
  async (_, layering, backend, setup) => {
    const { edit, verify, changed } = await workspaceFixture(project(backend), {
      setup: [...setup],
      hostEnv: hostEnvFor(layering),
    });
    const broken = await edit(`${TEST} && ${BREAK} && touch NOTES`);
    expect(await changed(broken)).toEqual(['added NOTES', 'modified src/adder/__init__.py']);
    expect((await verify(TEST, broken)).stderr).toContain('AssertionError: 0 != 2');
  },
  600_000,
);

it.each(LAYERINGS)('does not run bytecode that setup compiled from the base, by %s', async (layering) => {
  const { edit, verify } = await workspaceFixture(
    { 'value.py': 'value = 1\n' },
    { setup: ['python3 -m compileall --invalidation-mode unchecked-hash .'], hostEnv: hostEnvFor(layering) },
  );
  const change = await edit('echo value = 2 >value.py');
  expect((await verify('python3 -c "from value import *; print(value)"', change)).stdout).toBe('2\n');
});
