import { prefixesOf } from '@andon/git';
import { isWithin, SANDBOX_HOME } from '@andon/sandbox';
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import type { Scan } from '../scan';

// What cannot be had again without network.
const HOME_DOWNLOADS = [
  ...['.cache', '.config', '.local', '.npm', '.yarn', '.bun', '.m2', '.gradle', '.gem', '.bundle', '.nuget'],
  ...['.composer', '.cargo/registry', '.cargo/git', 'go/pkg'],
];
const WORKSPACE_DOWNLOADS = /(^|\/)(\.yarn\/cache|\.pnpm-store|vendor\/bundle)$/;
const LOCKFILE =
  /^(?!.*node_modules\/)(.*\/)?((yarn|Cargo|uv|poetry|Gemfile)\.lock|package-lock\.json|pnpm-lock\.yaml)$/;

export interface Area {
  /** Its path in the sandbox. */
  at: string;
  found: Scan;
  created: string[];
}

export function topmost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return paths.filter((path) => !all.has(posix.dirname(path)));
}

/**
 * Of what a command created, the sandbox paths that may have been made from the project's source. That is everything
 * outside download caches and virtualenvs, and inside them the project's own packages.
 */
export async function derivedIn(areas: readonly Area[]): Promise<string[]> {
  const archives = areas.flatMap(({ created }) => created.filter((path) => /\.(whl|tar\.gz)$/.test(path)));
  const built = archives.filter((path) => !path.startsWith('.')).map((path) => posix.basename(path).toLowerCase());
  const derived: string[] = [];
  for (const area of areas) {
    const paths = [...outsideDownloads(area), ...(await pythonPackages(area, built)), ...mavenArtifacts(area)];
    derived.push(...paths.map((path) => posix.join(area.at, path)).filter((path) => isWithin(path, area.at)));
  }
  return derived;
}

function outsideDownloads({ at, found, created }: Area): string[] {
  const paths = [...found.keys()];
  const downloads = new Set([
    ...(at === SANDBOX_HOME ? HOME_DOWNLOADS : paths.filter((path) => WORKSPACE_DOWNLOADS.test(path))),
    ...paths.filter((path) => LOCKFILE.test(path)),
    ...paths.filter((path) => path.endsWith('/pyvenv.cfg')).map((path) => posix.dirname(path)),
  ]);
  const above = new Set([...downloads].flatMap(prefixesOf));
  return topmost(created.filter((path) => !above.has(path) && !prefixesOf(path).some((part) => downloads.has(part))));
}

/** The files of each package that was installed from a local folder, or from an archive that setup built. */
async function pythonPackages({ found, created }: Area, built: readonly string[]): Promise<string[]> {
  const read = async (path: string): Promise<string> => {
    const entry = found.get(path);
    return entry?.stat.isFile() ? readFile(entry.location, 'utf8') : '';
  };
  const files: string[] = [];
  for (const info of created.filter((path) => /site-packages\/[^/]+\.dist-info$/.test(path))) {
    const release = posix.basename(info, '.dist-info').toLowerCase();
    const isLocal = (await read(`${info}/direct_url.json`)).includes('"file://');
    if (!isLocal && !built.some((archive) => archive.startsWith(release))) continue;
    const recorded = (await read(`${info}/RECORD`)).match(/^[^\n]+?(?=,[^,\n]*,[^,\n]*$)/gm) ?? [];
    const paths = recorded.map((path) => posix.join(info, '..', path.replace(/^"|"$/g, '')));
    files.push(info, ...paths);
  }
  return files;
}

/** `mvn install` marks what it puts in the local repository. */
function mavenArtifacts({ created }: Area): string[] {
  const marked = created
    .filter((path) => path.endsWith('/maven-metadata-local.xml'))
    .map((path) => posix.dirname(path));
  const isNew = new Set(created);
  return marked.filter((folder) => isNew.has(folder));
}
