import { posix } from 'node:path';
import { below, isBelow, isSample, isSupport } from './folders';
import { detectGo } from './go';
import { detectMaven } from './maven';
import { detectNode } from './node';
import { workspaceGlobs } from './node-workspace';
import { detectPython, pythonCovers } from './python';
import { field, type Commands, type Manifests } from './repository';
import { detectRust } from './rust';
import { atMost } from './too-many';

const MAX_PROJECTS = 20;
const MAX_MANIFESTS = 200;
const MAX_DEPTH = 4;

export interface Project extends Commands {
  folder: string;
}

interface Ecosystem {
  manifests: string[];
  detect(manifests: Manifests): Promise<Commands | undefined> | Commands | undefined;
  /** Whether the outer project decides about a manifest inside it, by listing it as a member or by leaving it out. */
  covers(outer: Manifests, inner: Pick<Manifests, 'has'>): Promise<boolean> | boolean;
}

// Maven is last, because its setup reads every file, and each later command would run again for any change.
const ECOSYSTEMS: Ecosystem[] = [
  {
    manifests: ['package.json', 'pnpm-workspace.yaml'],
    detect: detectNode,
    covers: async (outer) => (await workspaceGlobs(outer)).length > 0,
  },
  { manifests: ['pyproject.toml', 'setup.py', 'requirements.txt'], detect: detectPython, covers: pythonCovers },
  { manifests: ['go.mod', 'go.work'], detect: detectGo, covers: (outer) => outer.has('go.work') },
  {
    manifests: ['Cargo.toml'],
    detect: detectRust,
    covers: async (outer) => field(await outer.toml('Cargo.toml'), 'workspace') !== undefined,
  },
  { manifests: ['pom.xml'], detect: detectMaven, covers: (outer) => outer.has('pom.xml') },
];

export const isVerified = ({ verify, members = [] }: Commands): boolean =>
  verify.length > 0 || members.some((member) => member.verify.length > 0);

/** The projects at the root, and those in folders that have something to verify. A workspace is one project. */
export async function findProjects(root: Manifests): Promise<Project[]> {
  const projects = (await Promise.all(ECOSYSTEMS.map((ecosystem) => projectsOf(root, ecosystem)))).flat();
  atMost(MAX_PROJECTS, projects.filter(isVerified), 'projects');
  const declared = projects.filter(({ undeclared }) => !undeclared);
  const folders = declared.map(({ folder }) => folder);
  if (declared.length === projects.length || folders.includes('.')) return declared;
  // Python tests without a manifest count only where they lie in no other project.
  const python = await detectPython(root.within('.', [...new Set(folders)]));
  return python ? [{ ...python, folder: '.' }, ...declared] : declared;
}

async function projectsOf(root: Manifests, ecosystem: Ecosystem): Promise<Project[]> {
  const projects: Project[] = [];
  for (const folder of (await foldersOf(root, ecosystem)).toReversed()) {
    const apart = below(
      folder,
      projects.map((project) => project.folder),
    );
    const commands = await ecosystem.detect(root.within(folder, apart));
    if (commands && (folder === '.' || isVerified(commands))) projects.unshift({ ...commands, folder });
  }
  return projects;
}

/** Each comes after the folders that hold it. */
async function foldersOf(root: Manifests, ecosystem: Ecosystem): Promise<string[]> {
  const named = root.files.filter((file) => ecosystem.manifests.includes(posix.basename(file)));
  const candidates = [...new Set(named.map((file) => posix.dirname(file)))]
    .filter((folder) => folder !== '.' && folder.split('/').length <= MAX_DEPTH)
    .filter((folder) => !isSample(folder) && !isSupport(folder));
  const kept = [root];
  for (const folder of candidates.sort()) {
    const inner = { has: (path: string): boolean => root.has(`${folder}/${path}`) };
    const outers = kept.filter((outer) => isBelow(outer.folder, folder));
    const covered = await Promise.all(outers.map(async (outer) => ecosystem.covers(outer, inner)));
    if (covered.includes(true)) continue;
    if (kept.length > MAX_MANIFESTS) atMost(MAX_MANIFESTS, candidates, 'folders with a manifest');
    kept.push(root.within(folder));
  }
  return kept.map(({ folder }) => folder);
}
