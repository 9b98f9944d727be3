import { chooseScripts, TEST_SCRIPTS } from './node-checks';
import { nodeManager } from './node-manager';
import { Scripts } from './node-scripts';
import { packagesOf, workspaceGlobs, type Package } from './node-workspace';
import { isSample } from './folders';
import type { Commands, Manifests, Member } from './repository';

const BUILD_SCRIPTS = ['prepare', 'build'];

export async function detectNode(manifests: Manifests): Promise<Commands | undefined> {
  if (!manifests.has('package.json') && (await workspaceGlobs(manifests)).length === 0) return undefined;
  const manifest = await manifests.json('package.json');
  const scripts = new Scripts(manifest);
  const { name: manager, setup } = await nodeManager(manifests, manifest, scripts.buildsOnInstall());
  const chosen = chooseScripts(manifests, manifest, scripts);
  // A test script at the root is the workspace's own word on how it is tested.
  const packages = chosen.some((name) => TEST_SCRIPTS.includes(name)) ? [] : await packagesOf(manifests);
  return {
    language: [manifests, ...packages.map(({ files }) => files)].some((files) => files.has('tsconfig.json'))
      ? 'TypeScript'
      : 'JavaScript',
    setup,
    ...commandsOf(manager, chosen),
    members: packages.map((member): Member => ({
      folder: member.files.folder,
      name: member.name,
      ...commandsOf(
        manager,
        scriptsOf(member).filter((name) => !chosen.includes(name)),
      ),
    })),
  };
}

function scriptsOf({ files, manifest, isDependency }: Package): string[] {
  if (isSample(files.folder)) return [];
  const scripts = new Scripts(manifest);
  const chosen = chooseScripts(files, manifest, scripts);
  // Its own tests may run from source, but other packages import what it builds.
  const mustBuild = isDependency && scripts.checks('build') && !chosen.some((name) => BUILD_SCRIPTS.includes(name));
  return mustBuild ? ['build', ...chosen] : chosen;
}

function commandsOf(manager: string, names: string[]): Pick<Commands, 'verify' | 'builds'> {
  const command = (name: string): string => (name === 'test' ? `${manager} test` : `${manager} run ${name}`);
  return { verify: names.map(command), builds: names.filter((name) => BUILD_SCRIPTS.includes(name)).map(command) };
}
