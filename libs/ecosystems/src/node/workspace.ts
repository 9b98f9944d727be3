import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { ProjectFiles } from '../detection/project-files';
import { field, keysOf, textsOf } from '../formats/tables';
import { atMost } from '../detection/too-many';

const MAX_PACKAGES = 100;
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

export interface Package {
  files: ProjectFiles;
  manifest: unknown;
  name?: string;
  /** Another package of the workspace depends on it. */
  isDependency: boolean;
}

export async function workspaceGlobs(project: ProjectFiles): Promise<string[]> {
  const declared = field(await project.json('package.json'), 'workspaces');
  const pnpm = field(await project.yaml('pnpm-workspace.yaml'), 'packages');
  return textsOf(pnpm ?? field(declared, 'packages') ?? declared).filter((glob) => glob.length < 1000);
}

/** The packages of a workspace, each after those that it depends on. */
export async function packagesOf(project: ProjectFiles): Promise<Package[]> {
  const globs = await workspaceGlobs(project);
  const matcher = (list: string[]): ((path: string) => boolean) =>
    picomatch(list.map((glob) => posix.join(glob.replace(/^!/, ''), 'package.json')));
  const listed = matcher(globs.filter((glob) => !glob.startsWith('!')));
  const unlisted = matcher(globs.filter((glob) => glob.startsWith('!')));
  const paths = project.files.filter(
    (path) => path.endsWith('/package.json') && listed(path) && !unlisted(path) && !path.includes('node_modules/'),
  );

  const packages: Package[] = [];
  for (const path of atMost(MAX_PACKAGES, paths, 'workspace packages')) {
    const manifest = await project.json(path);
    const [name] = textsOf(field(manifest, 'name'));
    packages.push({ files: project.within(posix.dirname(path)), manifest, name, isDependency: false });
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
