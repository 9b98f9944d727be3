import { posix } from 'node:path';
import picomatch from 'picomatch';
import { field, keysOf, textsOf, type Manifests } from './repository';
import { atMost } from './too-many';

const MAX_PACKAGES = 100;
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

export interface Package {
  files: Manifests;
  manifest: unknown;
  name?: string;
  /** Another package of the workspace depends on it. */
  isDependency: boolean;
}

export async function workspaceGlobs(manifests: Manifests): Promise<string[]> {
  const declared = field(await manifests.json('package.json'), 'workspaces');
  const pnpm = field(await manifests.yaml('pnpm-workspace.yaml'), 'packages');
  return textsOf(pnpm ?? field(declared, 'packages') ?? declared).filter((glob) => glob.length < 1000);
}

/** The packages of a workspace, each after those that it depends on. */
export async function packagesOf(manifests: Manifests): Promise<Package[]> {
  const globs = await workspaceGlobs(manifests);
  const matcher = (list: string[]): ((path: string) => boolean) =>
    picomatch(list.map((glob) => posix.join(glob.replace(/^!/, ''), 'package.json')));
  const listed = matcher(globs.filter((glob) => !glob.startsWith('!')));
  const unlisted = matcher(globs.filter((glob) => glob.startsWith('!')));
  const paths = manifests.files.filter(
    (path) => path.endsWith('/package.json') && listed(path) && !unlisted(path) && !path.includes('node_modules/'),
  );

  const packages: Package[] = [];
  for (const path of atMost(MAX_PACKAGES, paths, 'workspace packages')) {
    const manifest = await manifests.json(path);
    const [name] = textsOf(field(manifest, 'name'));
    packages.push({ files: manifests.within(posix.dirname(path)), manifest, name, isDependency: false });
  }
  return inBuildOrder(packages);
}

function inBuildOrder(packages: Package[]): Package[] {
  const seen = new Set<Package>();
  const withDependencies = (member: Package): Package[] => {
    if (seen.has(member)) return [];
    seen.add(member);
    const names = new Set(DEPENDENCY_FIELDS.flatMap((key) => keysOf(field(member.manifest, key))));
    const dependencies = packages.filter(({ name }) => name !== undefined && names.has(name));
    for (const dependency of dependencies) dependency.isDependency = true;
    return [...dependencies.flatMap(withDependencies), member];
  };
  return packages.flatMap(withDependencies);
}
