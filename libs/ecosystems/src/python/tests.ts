import { posix } from 'node:path';
import type { ProjectFiles } from '../detection/project-files';
import { shellWord } from '../formats/shell';

const SETTINGS_FILES = ['pyproject.toml', 'setup.cfg', 'setup.py', 'tox.ini', 'noxfile.py'];
const MAX_FILES_READ = 20;

export interface PythonTests {
  /** The arguments of `python`. */
  run: string;
  needsPytest: boolean;
}

export async function pythonTests(project: ProjectFiles, requirementFiles: string[]): Promise<PythonTests | undefined> {
  const named = (pattern: RegExp): string[] => project.files.filter((file) => pattern.test(posix.basename(file)));
  const texts = await Promise.all([...SETTINGS_FILES, ...requirementFiles].map((file) => project.text(file)));
  const settings = [...texts, await project.text('pytest.ini')].join('\n');
  const usual = named(/^test_.*\.py$|_test\.py$/);
  const tests = [...usual, ...named(/^tests?\.py$/)];
  const namesItsOwn = /python_files|--doctest-modules/.test(settings);
  if (tests.length === 0 && !namesItsOwn) return undefined;

  const usesPytest = /py\.?test/.test(settings) || named(/^(conftest\.py|pytest\.ini)$/).length > 0;
  if (!usesPytest && project.has('manage.py') && /django/i.test(await project.text('manage.py')))
    return (await definesTests(project, tests)) ? { run: 'manage.py test', needsPytest: false } : undefined;
  if (!usesPytest && tests.every((file) => isDiscoverable(project, file)) && (await allUseUnittest(project, tests)))
    return { run: '-m unittest', needsPytest: false };
  // pytest runs unittest's cases too, and fails when it finds no test.
  const options = usual.length > 0 || namesItsOwn ? '' : " -o 'python_files=test*.py'";
  const ignored = project.apart.map((folder) => ` --ignore=${shellWord(folder)}`).join('');
  return { run: `-m pytest${options}${ignored}`, needsPytest: true };
}

/** unittest looks only in packages, and before Python 3.12 it reports success when it finds nothing. */
function isDiscoverable(project: ProjectFiles, file: string): boolean {
  const folders = file.split('/').slice(0, -1);
  const inPackages = folders.every((_, index) =>
    project.has([...folders.slice(0, index + 1), '__init__.py'].join('/')),
  );
  return inPackages && posix.basename(file).startsWith('test');
}

async function sample(project: ProjectFiles, tests: string[]): Promise<string[]> {
  return Promise.all(tests.slice(0, MAX_FILES_READ).map((file) => project.text(file)));
}

async function allUseUnittest(project: ProjectFiles, tests: string[]): Promise<boolean> {
  const texts = await sample(project, tests);
  return texts.every(
    (text) => text.includes('TestCase') && /^[ \t]+def test/m.test(text) && !/^def test|pytest/m.test(text),
  );
}

/** Django puts a tests.py with no test in every new application. */
async function definesTests(project: ProjectFiles, tests: string[]): Promise<boolean> {
  return (await sample(project, tests)).some((text) => /^[ \t]+(async )?def test/m.test(text));
}
