import { commandLine } from '@andon/settings';
import { posix } from 'node:path';
import { collect } from '../all';
import type { AppCommand } from '../ecosystem';
import { isBelow, mayHoldProject } from './folders';
import { ProjectFiles, type Repository } from './project-files';

/** A command for a shell at the root of the repository, or a folder of pages that need no server of their own. */
export type App = { start: string } | { staticFolder: string };

const MAX_FOLDERS = 200;
const STATIC_FOLDERS = ['.', 'public', 'web', 'site', 'www', 'docs'];
const APPS = collect(({ app }) => app);

type Candidate = AppCommand & { folder: string };

/** How to serve the repository's web app. Of several, the one that holds most of the `changed` files. */
export async function detectApp(repository: Repository, changed: readonly string[] = []): Promise<App | undefined> {
  const root = new ProjectFiles(repository);
  const candidates = await candidatesOf(root);
  const ownerOf = (file: string): Candidate | undefined => candidates.findLast(({ folder }) => isBelow(folder, file));
  const owners = changed.map(ownerOf);
  const share = (candidate: Candidate): number => owners.filter((owner) => owner === candidate).length;
  const [best] = candidates.toSorted((a, b) => share(b) - share(a) || Number(b.isFrontEnd) - Number(a.isFrontEnd));
  if (best) return { start: commandLine({ run: best.run, cwd: best.folder }) };

  for (const app of APPS) if (await app.buildsPages?.(root)) return undefined;
  const staticFolder = STATIC_FOLDERS.find((folder) => root.has(posix.join(folder, 'index.html')));
  return staticFolder === undefined ? undefined : { staticFolder };
}

/** Globs of what the repository's front ends are made from, whatever the files' extensions. */
export async function detectUiPaths(repository: Repository): Promise<string[]> {
  const frontEnds = (await candidatesOf(new ProjectFiles(repository))).filter(({ isFrontEnd }) => isFrontEnd);
  return frontEnds.flatMap(({ folder }) =>
    ['src', 'public', 'app', 'pages', 'components'].map((part) => posix.join(folder, part, '**')),
  );
}

/** Each comes after those that hold it. */
async function candidatesOf(root: ProjectFiles): Promise<Candidate[]> {
  const names = APPS.flatMap(({ entries = [] }) => entries);
  const entries = root.files.filter((file) => names.includes(posix.basename(file)));
  const folders = [...new Set(entries.map((file) => posix.dirname(file)))]
    .filter((folder) => folder === '.' || mayHoldProject(folder))
    .sort((a, b) => a.length - b.length)
    .slice(0, MAX_FOLDERS);
  const candidates: Candidate[] = [];
  for (const folder of folders) {
    const files = root.within(folder);
    let found: AppCommand | undefined;
    for (const app of APPS) found ??= await app.detect?.(files, root);
    if (found) candidates.push({ ...found, folder });
  }
  return candidates;
}
