import type { ProjectFiles } from '../detection/project-files';
import { captures } from '../formats/patterns';
import { field, keysOf, textsOf } from '../formats/tables';

const TEST_NAMES = ['test', 'tests', 'testing'];
const DEVELOPMENT_NAMES = ['dev', 'develop', 'development'];
const NAMED_FILE = /^(?:tests?\/)?(?:requirements[-_./](\w+)|(\w+)[-_.]requirements|requirements)\.(?:txt|pip)$/;

/** Of the extras, groups or files on offer, those for tests. Those for development are larger, so they come second. */
export function forTests(names: string[]): string[] {
  const forTesting = TEST_NAMES.filter((name) => names.includes(name));
  return forTesting.length > 0 ? forTesting : DEVELOPMENT_NAMES.filter((name) => names.includes(name));
}

export function requirementFiles(project: ProjectFiles): string[] {
  const files = project.files.flatMap((path) => {
    const match = NAMED_FILE.exec(path);
    return match ? [{ path, purpose: match[1] ?? match[2] ?? 'base' }] : [];
  });
  const purposes = ['base', ...forTests(files.map(({ purpose }) => purpose))];
  return purposes.flatMap((wanted) => files.filter(({ purpose }) => purpose === wanted).map(({ path }) => path));
}

/** The extras that tests need, from whichever file declares the package. */
export async function testExtras(project: ProjectFiles, pyproject: unknown): Promise<string[]> {
  const setupPy = await project.text('setup.py');
  const declared = [
    ...keysOf(field(pyproject, 'project', 'optional-dependencies')),
    ...keysOf(field(pyproject, 'tool', 'poetry', 'extras')),
    ...captures(iniSection(await project.text('setup.cfg'), 'options.extras_require'), /^(\w+) *=/gm),
    // setup.py is a program, so this is a guess. pip only warns of an extra that does not exist.
    ...(setupPy.includes('extras_require') ? captures(setupPy, /["'](\w+)["'](?: *:|\] *=)/g) : []),
  ];
  return forTests(declared);
}

/** What the project gives tox, Hatch, PDM or setuptools to install before its tests. */
export async function runnerNeeds(
  project: ProjectFiles,
  pyproject: unknown,
): Promise<{ extras: string[]; packages: string[]; files: string[] }> {
  const testenv = iniSection(await project.text('tox.ini'), 'testenv');
  const tox = field(pyproject, 'tool', 'tox', 'env_run_base');
  const hatch = field(pyproject, 'tool', 'hatch', 'envs');
  const hatchEnv = field(hatch, ['hatch-test', 'test', 'default'].find((name) => field(hatch, name)) ?? '');
  const pdm = field(pyproject, 'tool', 'pdm', 'dev-dependencies');
  const [testsRequire = ''] = captures(await project.text('setup.py'), /tests_require *= *\[([^\]]{0,2000})\]/g);
  const extras = [
    ...iniValue(testenv, 'extras').flatMap((line) => line.split(/, */)),
    ...textsOf(field(tox, 'extras')),
    ...textsOf(field(hatchEnv, 'features')),
  ];
  const packages = [
    ...iniValue(testenv, 'deps'),
    ...textsOf(field(tox, 'deps')),
    ...['dependencies', 'extra-dependencies'].flatMap((key) => textsOf(field(hatchEnv, key))),
    ...forTests(keysOf(pdm)).flatMap((group) => textsOf(field(pdm, group))),
    ...captures(testsRequire, /["']([^"']+)["']/g),
  ];
  // A colon or a brace marks a line that holds for some of tox's environments only.
  return {
    extras: extras.filter((extra) => /^\w[\w.-]*$/.test(extra)),
    packages: packages.filter((line) => isRequirement(line) && !/[:{]/.test(line)),
    files: packages
      .map((line) => /^-r *(?:\{tox_?(?:inidir|root)\}\/)?(\w.*)/.exec(line)?.[1] ?? '')
      .filter((path) => project.has(path)),
  };
}

/** Anything else could be taken by pip for an option or a path. */
export const isRequirement = (line: string): boolean => /^[A-Za-z0-9]\P{Cc}*$/u.test(line);

function iniSection(text: string, name: string): string {
  return text.split(/^(?=\[)/m).find((section) => section.startsWith(`[${name}]`)) ?? '';
}

/** The lines of a value that goes on over indented lines, which is Python's dialect and no INI library's. */
function iniValue(section: string, key: string): string[] {
  const entry = section.split(/^(?=[^\s#])/m).find((candidate) => candidate.split('=', 1)[0]?.trim() === key) ?? '';
  const lines = entry.slice(entry.indexOf('=') + 1).split('\n');
  return lines.map((line) => line.replace(/(^|\s)#.*/, '').trim()).filter(Boolean);
}
