import type { Ecosystem } from '../ecosystem';
import { sumOf } from '../formats/patterns';
import { caches } from './caches';
import { detection } from './detect';
import { files, lockfiles } from './files';
import { runner } from './runner';
import { registries, toolchain } from './toolchain';

/** Setup makes the virtualenv in the project's folder, where it has dependencies. */
const PYTHON = 'PATH=".venv/bin:$PATH" python3';
const PASSED = [
  /^Ran (\d+) tests? in /gm, // unittest
  /^(?:=+ )?(?:\d+ \w+, )*(\d+) passed\b.* in [\d.]+s/gm, // pytest
];

export const python: Ecosystem = {
  order: 20,
  languages: {
    python: { extensions: ['py'], manifests: ['pyproject.toml', 'setup.py', 'requirements.txt', 'Pipfile'] },
  },
  frameworks: { django: 'django', flask: 'flask', fastapi: 'fastapi' },
  detection,
  files,
  lockfiles,
  toolchain,
  registries,
  caches,
  app: {
    entries: ['manage.py', 'app.py'],
    async detect(project) {
      if (project.has('manage.py')) return { run: `${PYTHON} manage.py runserver --noreload`, isFrontEnd: false };
      const isFlask = /\bFlask\(/.test(await project.text('app.py'));
      return isFlask ? { run: `${PYTHON} -m flask run`, isFrontEnd: false } : undefined;
    },
    buildsPages: (root) => root.hasAnywhere('pyproject.toml', 'requirements.txt'),
  },
  paths: {
    manifests: [
      /pyproject\.toml|setup\.(py|cfg)|MANIFEST\.in|(requirements|constraints)[^/]*\.txt/,
      /(uv|poetry|pdm)\.toml|Pipfile|\.python-version/,
    ],
    installed: [/site-packages/],
    generated: [
      /__pycache__|\.(pytest|mypy|ruff)_cache|\.(venv|tox|nox|eggs|hypothesis)/,
      /\.coverage(\.[^/]+)?|[^/]+\.(egg-info|py[co])/,
    ],
    caches: [/__pycache__/],
    output: [/htmlcov/],
    runnerSettings: [
      /\.?(pytest|tox|mypy|ruff|hatch)\.(ini|toml)|(setup|nose2|unittest)\.cfg|\.(coveragerc|noserc|stestr\.conf|behaverc|flake8)/,
      /(conftest|sitecustomize|usercustomize|pytest|unittest|noxfile)\.py|behave\.ini|\.venv\/.+/,
    ],
  },
  setup: {
    probes: [
      [
        /pyproject\.toml|setup\.(py|cfg)|[^/]*\.txt|(uv|poetry)\.lock/,
        'python3 -m pip download --no-deps --no-cache-dir --dest /tmp six',
      ],
    ],
  },
  tests: {
    runners: [runner],
    paths: ['**/{*_test,test_*,tests,conftest}.py'],
    patterns: {
      test: /def test/,
      skip: /\.(importorskip|xfail|expectedFailure)\b|@skip|raise SkipTest/,
      assertion: /\braises\(/,
    },
    buildFailure:
      /SyntaxError|ModuleNotFoundError|ImportError|errors? during collection|AttributeError: module |has no attribute "/,
    amongCode: /^\s*>>> /,
    countPassed: (output) => sumOf(output, PASSED),
  },
  commands: {
    taskFiles: [
      [/\btox\b/, /(^|\/)tox\.(ini|toml)$/],
      [/\bnox\b/, /(^|\/)noxfile\.py$/],
    ],
    launchers: /python[\d.]*|uv|poetry/,
  },
};
