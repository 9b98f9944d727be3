import { posix } from 'node:path';
import { collect } from '../all';
import type { Detection } from '../ecosystem';
import { below, isBelow, mayHoldProject } from './folders';
import type { Commands, ProjectFiles } from './project-files';
import { atMost } from './too-many';

const MAX_PROJECTS = 20;
const MAX_MANIFESTS = 200;

export interface Project extends Commands {
  folder: string;
  ecosystem: Detection;
}

export const isVerified = ({ verify, members = [] }: Commands): boolean =>
  verify.length > 0 || members.some((member) => member.verify.length > 0);

/** The projects at the root, and those in folders that have something to verify. A workspace is one project. */
export async function findProjects(root: ProjectFiles): Promise<Project[]> {
  const ecosystems = collect(({ detection }) => detection);
  const projects = (await Promise.all(ecosystems.map((ecosystem) => projectsOf(root, ecosystem)))).flat();
  atMost(MAX_PROJECTS, projects.filter(isVerified), 'projects');
  const declared = projects.filter(({ undeclared }) => !undeclared);
  const folders = [...new Set(declared.map(({ folder }) => folder))];
  // Tests without a manifest count only where they lie in no other project.
  for (const { ecosystem } of folders.includes('.') ? [] : projects.filter(({ undeclared }) => undeclared)) {
    const commands = await ecosystem.detect(root.within('.', folders));
    if (commands) declared.unshift({ ...commands, folder: '.', ecosystem });
  }
  return declared;
}

async function projectsOf(root: ProjectFiles, ecosystem: Detection): Promise<Project[]> {
  const projects: Project[] = [];
  for (const folder of (await foldersOf(root, ecosystem)).toReversed()) {
    const found = projects.map((project) => project.folder);
    const commands = await ecosystem.detect(root.within(folder, below(folder, found)));
    if (commands && (folder === '.' || isVerified(commands))) projects.unshift({ ...commands, folder, ecosystem });
  }
  return projects;
}

/** Each comes after the folders that hold it. */
async function foldersOf(root: ProjectFiles, ecosystem: Detection): Promise<string[]> {
  const named = root.files.filter((file) => ecosystem.manifests.includes(posix.basename(file)));
  const candidates = [...new Set(named.map((file) => posix.dirname(file)))].filter(mayHoldProject);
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
