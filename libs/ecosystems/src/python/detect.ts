import { forTests, isRequirement, requirementFiles, runnerNeeds, testExtras } from './requirements';
import { pythonTests } from './tests';
import type { Commands, ProjectFiles } from '../detection/project-files';
import { field, keysOf, textsOf } from '../formats/tables';
import type { Detection } from '../ecosystem';
import { repeated, shellWord } from '../formats/shell';

const PYTHON = '.venv/bin/python';
const CREATE_VENV = 'python3 -m venv .venv';
const ACTIVATE = '. .venv/bin/activate';
const PIP_INSTALL = `${PYTHON} -m pip install`;
// Tools are called by path, because the project may install another release that comes first on PATH.
const TOOLS = '~/.local/bin';

type Install = Pick<Commands, 'tools' | 'setup'>;

interface Project {
  files: ProjectFiles;
  pyproject: unknown;
  extras: string[];
  /** Dependency groups. */
  groups: string[];
  needsPytest: boolean;
}

export const detection: Detection = { manifests: ['pyproject.toml', 'setup.py', 'requirements.txt'], detect, covers };

async function detect(files: ProjectFiles): Promise<Commands | undefined> {
  const requirements = requirementFiles(files);
  const tests = await pythonTests(files, requirements);
  const declared = requirements.length > 0 || files.has('pyproject.toml') || files.has('setup.py');
  if (!declared && !tests) return undefined;

  const pyproject = await files.toml('pyproject.toml');
  const project: Project = {
    files,
    pyproject,
    extras: await testExtras(files, pyproject),
    groups: forTests(keysOf(field(pyproject, 'dependency-groups'))),
    needsPytest: tests?.needsPytest ?? false,
  };
  // Only the root's virtualenv is on PATH, and tests may start the programs that their project installs.
  const python = files.folder === '.' ? PYTHON : `${ACTIVATE} && python`;
  return {
    language: 'Python',
    ...(await installerOf(project)(project)),
    verify: tests ? [`${python} ${tests.run}`] : [],
    undeclared: !declared,
  };
}

/** A uv workspace installs and tests its members. A requirements file alone makes no project inside another. */
async function covers(outer: ProjectFiles, inner: Pick<ProjectFiles, 'has'>): Promise<boolean> {
  const pyproject = await outer.toml('pyproject.toml');
  if (field(pyproject, 'tool', 'uv', 'workspace')) return true;
  const isProject =
    requirementFiles(outer).length > 0 ||
    isPackage(outer, pyproject) ||
    (field(pyproject, 'project') ?? field(pyproject, 'tool', 'poetry')) !== undefined;
  return isProject && !inner.has('pyproject.toml') && !inner.has('setup.py');
}

function installerOf({ files, pyproject }: Project): (project: Project) => Install | Promise<Install> {
  if (files.has('uv.lock')) return withUv;
  if (files.has('poetry.lock') || field(pyproject, 'tool', 'poetry')) return withPoetry;
  const uv = keysOf(field(pyproject, 'tool', 'uv'));
  return ['sources', 'workspace', 'dev-dependencies'].some((key) => uv.includes(key)) ? withUv : withPip;
}

/** In a virtualenv of its own, so that its dependencies are not mixed with the project's. */
const installTool = (name: string): string =>
  `python3 -m venv ~/.${name} && ~/.${name}/bin/pip install ${name} && mkdir -p ${TOOLS} && ln -sf ~/.${name}/bin/${name} ${TOOLS}`;

function withUv({ files, pyproject, extras, groups, needsPytest }: Project): Install {
  const options = [
    ...(files.has('uv.lock') ? ['--frozen'] : []),
    ...(field(pyproject, 'tool', 'uv', 'workspace') ? ['--all-packages'] : []),
    ...repeated('--extra', extras),
    ...repeated('--group', groups),
  ];
  return {
    tools: [installTool('uv')],
    setup: [[`${TOOLS}/uv sync`, ...options].join(' '), ...(needsPytest ? [`${TOOLS}/uv pip install pytest`] : [])],
  };
}

function withPoetry(project: Project): Install {
  const groups = field(project.pyproject, 'tool', 'poetry', 'group');
  const options = [
    ...repeated('--extras', project.extras),
    ...forTests(keysOf(groups)).flatMap((group) => (field(groups, group, 'optional') ? [`--with ${group}`] : [])),
  ];
  // An active virtualenv is the one choice that no poetry.toml overrides.
  const install = [`${ACTIVATE} && ${TOOLS}/poetry install --no-interaction`, ...options].join(' ');
  return {
    tools: [installTool('poetry')],
    setup: [CREATE_VENV, install, ...(project.needsPytest ? [`${PIP_INSTALL} pytest`] : [])],
  };
}

async function withPip({ files, pyproject, extras, groups, needsPytest }: Project): Promise<Install> {
  const runner = await runnerNeeds(files, pyproject);
  const allExtras = [...new Set([...extras, ...runner.extras])];
  const itself = isPackage(files, pyproject)
    ? ['-e', allExtras.length > 0 ? `.[${allExtras.join(',')}]` : '.']
    : dependenciesOf(pyproject, allExtras);
  const packages = new Set([...runner.packages, ...(needsPytest ? ['pytest'] : [])]);
  const rest = [...itself, ...groups.flatMap((group) => ['--group', group]), ...packages];
  const setup = [
    CREATE_VENV,
    ...(groups.length > 0 ? [`${PIP_INSTALL} 'pip>=25.1'`] : []),
    // Apart, because files that pin hashes or different versions cannot share one command.
    ...[...new Set([...requirementFiles(files), ...runner.files])].map(
      (file) => `${PIP_INSTALL} -r ${shellWord(file)}`,
    ),
    ...(rest.length > 0 ? [`${PIP_INSTALL} ${rest.map(shellWord).join(' ')}`] : []),
  ];
  return { setup };
}

/** An application often has a `[project]` table and a layout that no build tool accepts. */
function isPackage(files: ProjectFiles, pyproject: unknown): boolean {
  if (files.has('setup.py') || field(pyproject, 'build-system') || field(pyproject, 'tool', 'setuptools')) return true;
  return field(pyproject, 'project') !== undefined && files.files.some((file) => /^src\/.*\.py$/.test(file));
}

function dependenciesOf(pyproject: unknown, extras: string[]): string[] {
  const optional = extras.map((extra) => field(pyproject, 'project', 'optional-dependencies', extra));
  return [field(pyproject, 'project', 'dependencies'), ...optional].flatMap(textsOf).filter(isRequirement);
}
