import type { ProjectFiles } from '../detection/project-files';
import { field, textsOf } from '../formats/tables';

export interface NodeManager {
  name: 'npm' | 'pnpm' | 'yarn';
  setup: string[];
}

const NPM_LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json'];
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies', 'workspaces'];
const PNPM_BY_LOCKFILE: Record<string, string> = { '5.3': '6', '5.4': '7', '6.0': '8', '6.1': '8' };

// From npm and not through corepack, which newer Node releases lack. ~/.local/bin comes before the host's programs.
const installTool = (spec: string): string => `npm install --global --prefix ~/.local ${spec}`;

/** `packageManager` decides, then the lockfile. */
export async function nodeManager(
  project: ProjectFiles,
  manifest: unknown,
  buildsOnInstall: boolean,
): Promise<NodeManager> {
  const [declared = ''] = textsOf(field(manifest, 'packageManager'));
  const [, name, version] = /^(npm|pnpm|yarn)@(\d+(?:\.\d+){0,2}(?:-[\w.]+)?)?/.exec(declared) ?? [];
  switch (name ?? impliedManager(project)) {
    case 'pnpm':
      return pnpm(project, version);
    case 'yarn':
      return yarn(project, version);
    default:
      return npm(project, manifest, buildsOnInstall);
  }
}

function impliedManager(project: ProjectFiles): NodeManager['name'] {
  if (project.has('pnpm-lock.yaml')) return 'pnpm';
  if (project.has('yarn.lock')) return 'yarn';
  if (NPM_LOCKFILES.some((file) => project.has(file))) return 'npm';
  if (project.has('pnpm-workspace.yaml')) return 'pnpm';
  return project.has('.yarnrc.yml') ? 'yarn' : 'npm';
}

function npm(project: ProjectFiles, manifest: unknown, buildsOnInstall: boolean): NodeManager {
  const locked = NPM_LOCKFILES.some((file) => project.has(file));
  if (manifest !== undefined && !locked && DEPENDENCY_FIELDS.every((key) => field(manifest, key) === undefined))
    return { name: 'npm', setup: [] };
  const install = locked ? 'npm ci --no-audit' : 'npm install --no-audit --no-package-lock';
  // `rebuild` runs the install scripts that were held back, apart from the project's own `prepare`.
  return { name: 'npm', setup: buildsOnInstall ? [`${install} --ignore-scripts`, 'npm rebuild'] : [install] };
}

async function pnpm(project: ProjectFiles, declared?: string): Promise<NodeManager> {
  const [, format = ''] = /^lockfileVersion: ['"]?(\d\.\d)/m.exec(await project.text('pnpm-lock.yaml')) ?? [];
  const install = `pnpm install ${project.has('pnpm-lock.yaml') ? '--frozen-lockfile' : '--no-frozen-lockfile'}`;
  return { name: 'pnpm', setup: [installTool(`pnpm@${declared ?? PNPM_BY_LOCKFILE[format] ?? '10'}`), install] };
}

async function yarn(project: ProjectFiles, declared?: string): Promise<NodeManager> {
  const locked = project.has('yarn.lock');
  const [, format] = /^__metadata:\n +version: (\d+)/m.exec(await project.text('yarn.lock')) ?? [];
  const isBerry = declared
    ? !/^[01]\b/.test(declared)
    : format !== undefined || (!locked && project.has('.yarnrc.yml'));
  // Yarn 1 alone refuses to install when any dependency, even a release tool, wants another version of Node.
  if (!isBerry)
    return {
      name: 'yarn',
      setup: [
        installTool(`yarn@${declared ?? '1'}`),
        `yarn install --ignore-engines${locked ? ' --frozen-lockfile' : ''}`,
      ],
    };

  // Any release hands over to one that the repository holds, and not every release is on npm.
  const isVendored = /^yarnPath:/m.test(await project.text('.yarnrc.yml'));
  const major = Number(format) < 5 ? '2' : Number(format) < 7 ? '3' : '4';
  const tool = installTool(`@yarnpkg/cli-dist@${isVendored ? '4' : (declared ?? major)}`);
  return { name: 'yarn', setup: [tool, `yarn install ${locked ? '--immutable' : '--no-immutable'}`] };
}
