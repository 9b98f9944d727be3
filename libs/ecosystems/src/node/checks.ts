import type { Scripts } from './scripts';
import type { ProjectFiles } from '../detection/project-files';
import { field } from '../formats/tables';

// Only these names ever reach a command, so a script's name needs no quoting.
export const TEST_SCRIPTS = ['test', 'test:ci', 'test-ci', 'test:run', 'test:unit', 'tests'];
const TYPE_SCRIPTS = ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types'];

const TEST_FILE = /(^|\/)(tests?|__tests__|spec)\/|(^|[/._-])(test|spec)(-[^/]*)?\.[cm]?[jt]sx?$/;
const PASSES_WITHOUT_TESTS = /--passWithNoTests|\b(node|tsx)\b.{0,200} --test\b/;
const OUTPUT_FOLDERS = ['dist', 'build', 'lib', 'out'];

/** The names of the scripts that verify one package, in order. */
export function chooseScripts(project: ProjectFiles, manifest: unknown, scripts: Scripts): string[] {
  const hasTests = project.files.some((file) => TEST_FILE.test(file));
  const test = TEST_SCRIPTS.find(
    (name) =>
      scripts.checks(name) && (hasTests || !scripts.work(name).every((work) => PASSES_WITHOUT_TESTS.test(work))),
  );
  const types = TYPE_SCRIPTS.find((name) => scripts.checks(name));
  // An application's build is slow and often needs the network, so beside tests it runs only if its output is used.
  const build = scripts.checks('build') && (!test || usesOutput(project, manifest, scripts.work(test)));
  // A linter alone says too little about a change for it to be called verified.
  if (!test && !types && !build) return [];

  // Fixes would be made in a copy that is thrown away, and the commit would pass without them.
  const lint = scripts.checks('lint') && !scripts.work('lint').some((work) => /--(fix|write)\b/.test(work));
  const checks = withoutRepeats([types, lint && 'lint', test], scripts);
  // A later check that builds for itself does not help an earlier one that needs the output.
  const opening = withoutRepeats([scripts.buildsOnInstall() && 'prepare', build && 'build', checks[0]], scripts);
  return [...opening, ...checks.slice(1)];
}

/** Whether the package's entry points or its tests name a folder that only a build makes. */
function usesOutput(project: ProjectFiles, manifest: unknown, testWork: string[]): boolean {
  if (field(manifest, 'workspaces') !== undefined || project.has('pnpm-workspace.yaml')) return true;
  const entries = ['main', 'module', 'types', 'bin', 'exports'].map((key) => field(manifest, key));
  const named = JSON.stringify([entries, testWork]);
  return OUTPUT_FOLDERS.some(
    (folder) =>
      new RegExp(`["/ ]${folder}["/ ]`).test(named) && !project.files.some((file) => file.startsWith(`${folder}/`)),
  );
}

/** Drops each script whose work another of them does anyway. */
function withoutRepeats(names: (string | false | undefined)[], scripts: Scripts): string[] {
  const kept = new Set(names.filter((name) => typeof name === 'string'));
  for (const name of kept) {
    const others = new Set([...kept].filter((other) => other !== name).flatMap((other) => scripts.work(other)));
    if (scripts.work(name).every((work) => others.has(work))) kept.delete(name);
  }
  return [...kept];
}
