import type { Home } from '@andon/home';
import { locateProjectFile, problemsOf, projectFileSchema, refuse } from '@andon/settings';
import type { Problem, TextFile } from '@andon/settings';
import { parseAgent } from '@andon/workflow';
import { stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { problemsOfLayers } from './validate-layers';
import { fullConfigSchema, parseConfig } from './config';
import { planImport } from './import/plan';
import { readImportFolder } from './import/read';
import { filesOf, isOperatorOwned, parseLayer } from './layer';
import { MANIFEST } from './layout';
import { overlay, type Library } from './library';
import { loadLibrary, readInstalled } from './load-library';
import { readFolder } from './read-folder';
import { notInstalled, resolveWorkflow } from './resolve-workflow';
import { parseScorer } from './scorer';
import { parseSkill } from './skill';
import { isAbsent, misnamed, readUserFile } from './user-file';

export interface CheckReport {
  /** The files that were examined, valid or not. When there are none, there is a problem. */
  checked: string[];
  problems: Problem[];
}

const NOTHING_HERE =
  'There is nothing to check here: no andon.yaml, config.yaml, workflows/NAME.md or agents/NAME/agent.md. In a repository, `andon init` writes andon.yaml.';

/** Checks a settings, workflow or agent file, or the folder of a repository, a library or an Andon home. */
export async function checkPath(path: string, home: Home): Promise<CheckReport> {
  const status = await stat(path).catch(() => undefined);
  const report = await (status?.isDirectory() ? checkFolder(path, home) : checkFile(path, home));
  if (report.checked.length > 0 || report.problems.length > 0) return report;
  return { checked: [], problems: [{ file: path, line: 0, message: NOTHING_HERE }] };
}

async function checkFolder(folder: string, home: Home): Promise<CheckReport> {
  // A repository's own config.yaml or agents/ folder is no business of Andon's.
  const projectFile = join(folder, 'andon.yaml');
  if (!(await isAbsent(projectFile))) return checkFile(projectFile, home);
  if (!(await isAbsent(join(folder, 'factory.yaml')))) return checkFactory(folder, home);
  const reports: CheckReport[] = [{ checked: [], problems: problemsOf(await misnamed(projectFile)) }];

  const isHome = resolve(folder) === home.root || (await isAbsent(join(folder, '.git')));
  const configFile = join(folder, 'config.yaml');
  if (isHome && (await isAbsent(configFile)))
    reports.push({ checked: [], problems: problemsOf(await misnamed(configFile)) });
  else if (isHome) reports.push(await checkFile(configFile, home));

  for (const root of isHome ? [folder, join(folder, 'library')] : [folder]) {
    const report = await checkLibrary(root, home);
    if (isHome || report.checked.length > 0) reports.push(report);
  }
  return { checked: reports.flatMap(({ checked }) => checked), problems: reports.flatMap(({ problems }) => problems) };
}

async function checkLibrary(root: string, home: Home): Promise<CheckReport> {
  const folder = await readFolder(root, 'checked', 'folder');
  const checked = [...folder.files.values()].map(({ name }) => name);
  if (checked.length === 0 || folder.problems.length > 0) return { checked, problems: folder.problems };
  // Its agents may replace those that an installed workflow relies on, so every workflow is resolved.
  const installed = await readInstalled(home);
  return { checked, problems: installed.ok ? problemsOfLayers([...installed.value, folder]) : installed.problems };
}

/** A Warp factory is held to what importing it would ask. */
async function checkFactory(folder: string, home: Home): Promise<CheckReport> {
  const [files, installed] = await Promise.all([readImportFolder(folder), readInstalled(home)]);
  if (!files.ok || !installed.ok) return { checked: [], problems: [...problemsOf(files), ...problemsOf(installed)] };
  const inFolder = (file: string): string => (file === folder ? file : join(folder, file));
  const checked = files.value.flatMap(({ path, text }) => (text === null ? [] : [inFolder(path)]));
  const plan = planImport(files.value, { source: folder }, installed.value);
  if (!plan.ok) return { checked, problems: plan.problems.map((each) => ({ ...each, file: inFolder(each.file) })) };
  const { name } = plan.value.report;
  const others = installed.value.filter((layer) => layer.name !== name);
  const imported = parseLayer(name, 'imported', filesOf(plan.value.files, `${name}: `));
  return { checked, problems: problemsOfLayers(others.toSpliced(others.findIndex(isOperatorOwned), 0, imported)) };
}

async function checkFile(path: string, home: Home): Promise<CheckReport> {
  const file = await readUserFile(path);
  if (!file.ok) return { checked: [], problems: file.problems };
  if (basename(path) === 'factory.yaml') return checkFactory(dirname(path), home);
  if (basename(path) === MANIFEST) return checkLibrary(dirname(path), home);
  if (/\.(md|markdown)$/i.test(path)) return { checked: [path], problems: await checkDefinition(file.value, home) };
  if (/\.ya?ml$/i.test(path)) return { checked: [path], problems: await checkSettings(file.value, home) };
  const message = 'Andon checks settings (.yaml), workflows and agents (.md), and folders of them. Name one of those.';
  return { checked: [], problems: problemsOf(refuse(path, 0, message)) };
}

async function checkDefinition(file: TextFile, home: Home): Promise<Problem[]> {
  const folder = dirname(resolve(file.name));
  if (basename(file.name) === 'SKILL.md') return problemsOf(parseSkill(file));
  if (basename(file.name) === 'scorer.md') return problemsOf(parseScorer(basename(folder), file));
  if (basename(file.name) === 'agent.md' || /^[ \t]*["']?agentType\b/m.test(file.text))
    return problemsOf(parseAgent(basename(folder), file));
  const beside = basename(folder) === 'workflows' ? [await readFolder(dirname(folder), 'checked', 'folder')] : [];
  return withLibrary(home, (library) => problemsOf(resolveWorkflow(overlay([...library.layers, ...beside]), file)));
}

async function checkSettings(file: TextFile, home: Home): Promise<Problem[]> {
  if (!isProjectFile(file)) return problemsOf(parseConfig(file));
  const project = locateProjectFile(file);
  if (!project.ok) return project.problems;
  const { content, problemAt } = project.value;
  return withLibrary(home, (library) =>
    library.workflows.has(content.workflow)
      ? problemsOf(resolveWorkflow(library, content.workflow))
      : [problemAt(['workflow'], notInstalled(library, content.workflow))],
  );
}

/** A draft under another name is taken for the kind of file whose keys it has more of. */
function isProjectFile({ name, text }: TextFile): boolean {
  const stem = basename(name).replace(/\.\w+$/, '');
  if (stem === 'andon' || stem === 'config') return stem === 'andon';
  const keysUsed = (shape: object): number =>
    Object.keys(shape).filter((key) => new RegExp(`^\uFEFF?${key}:|"${key}":`, 'm').test(text)).length;
  return keysUsed(projectFileSchema.shape) > keysUsed(fullConfigSchema.shape);
}

async function withLibrary(home: Home, check: (library: Library) => Problem[]): Promise<Problem[]> {
  const library = await loadLibrary(home);
  return library.ok ? check(library.value) : library.problems;
}
