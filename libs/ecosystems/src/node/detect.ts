import { chooseScripts, TEST_SCRIPTS } from './checks';
import { nodeManager } from './manager';
import { Scripts } from './scripts';
import { packagesOf, workspaceGlobs, type Package } from './workspace';
import { isSample } from '../detection/folders';
import type { Commands, ProjectFiles, Member } from '../detection/project-files';
import type { Detection } from '../ecosystem';

const BUILD_SCRIPTS = ['prepare', 'build'];

export const detection: Detection = {
  manifests: ['package.json', 'pnpm-workspace.yaml'],
  detect,
  covers: async (outer) => (await workspaceGlobs(outer)).length > 0,
  inheritsPackages: true,
};

async function detect(project: ProjectFiles): Promise<Commands | undefined> {
  if (!project.has('package.json') && (await workspaceGlobs(project)).length === 0) return undefined;
  const manifest = await project.json('package.json');
  const scripts = new Scripts(manifest);
  const { name: manager, setup } = await nodeManager(project, manifest, scripts.buildsOnInstall());
  const chosen = chooseScripts(project, manifest, scripts);
  // A test script at the root is the workspace's own word on how it is tested.
  const packages = chosen.some((name) => TEST_SCRIPTS.includes(name)) ? [] : await packagesOf(project);
  return {
    language: [project, ...packages.map(({ files }) => files)].some((files) => files.has('tsconfig.json'))
      ? 'TypeScript'
      : 'JavaScript',
    setup,
    ...commandsOf(manager, chosen),
    members: packages.map((member): Member => ({
      folder: member.files.folder,
      name: member.name,
      ...commandsOf(manager, scriptsOf(member, chosen)),
    })),
  };
}

function scriptsOf({ files, manifest, isDependency }: Package, atRoot: string[]): string[] {
  if (isSample(files.folder)) return [];
  const scripts = new Scripts(manifest);
  const chosen = chooseScripts(files, manifest, scripts);
  // Its own tests may run from source, but other packages import what it builds.
  const mustBuild = isDependency && scripts.checks('build') && !chosen.some((name) => BUILD_SCRIPTS.includes(name));
  return (mustBuild ? ['build', ...chosen] : chosen).filter((name) => !atRoot.includes(name));
}

function commandsOf(manager: string, names: string[]): Pick<Commands, 'verify' | 'builds'> {
  const command = (name: string): string => (name === 'test' ? `${manager} test` : `${manager} run ${name}`);
  return { verify: names.map(command), builds: names.filter((name) => BUILD_SCRIPTS.includes(name)).map(command) };
}
