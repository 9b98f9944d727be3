import { anyName, collect, isInstalled, lockfileAt, type SetupArea } from '@andon/ecosystems';
import { prefixesOf } from '@andon/git';
import { isWithin, SANDBOX_HOME } from '@andon/sandbox';
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import type { Scan } from '../scan';
import type { Trace } from './record';

const CACHES = collect(({ caches }) => caches);
// What cannot be had again without network.
const HOME_DOWNLOADS = ['.cache', '.config', '.local', ...CACHES.flatMap(({ home = [] }) => home)];
const WORKSPACE_DOWNLOADS = anyName(CACHES.flatMap(({ workspace }) => workspace ?? []));

export interface Area {
  /** Its path in the sandbox. */
  at: string;
  found: Scan;
  created: string[];
}

export const isRegistryCache = (path: string): boolean => CACHES.some(({ registry }) => registry?.test(path));

export function topmost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return paths.filter((path) => !all.has(posix.dirname(path)));
}

/**
 * Of what a command created, the sandbox paths that may have been made from the project's source. That is everything
 * outside download caches, and inside them the project's own packages.
 */
export async function derivedIn(areas: readonly Area[]): Promise<string[]> {
  const all = areas.map((area) => ({ ...area, ...filesOf(area.found) }));
  const derived: string[] = [];
  for (const area of all) {
    const paths = outsideDownloads(area);
    for (const caches of CACHES) paths.push(...((await caches.ownPackages?.(area, all)) ?? []));
    derived.push(...paths.map((path) => posix.join(area.at, path)).filter((path) => isWithin(path, area.at)));
  }
  return derived;
}

function outsideDownloads({ at, paths, created }: Area & SetupArea): string[] {
  const downloads = new Set([
    ...(at === SANDBOX_HOME ? HOME_DOWNLOADS : paths.filter((path) => WORKSPACE_DOWNLOADS.test(path))),
    ...paths.filter((path) => lockfileAt(path)?.isDownloaded && !isInstalled(path)),
    ...paths
      .filter((path) => CACHES.some(({ marker }) => marker && path.endsWith(`/${marker}`)))
      .map((path) => posix.dirname(path)),
  ]);
  const above = new Set([...downloads].flatMap(prefixesOf));
  return topmost(created.filter((path) => !above.has(path) && !prefixesOf(path).some((part) => downloads.has(part))));
}

export async function warmingCommands(workspace: Scan, traces: readonly Trace[]): Promise<string[][]> {
  const setup = {
    ...filesOf(workspace),
    home: SANDBOX_HOME,
    derived: traces.flatMap(({ derived }) => derived),
    wasRead: (path: string): boolean => traces.some(({ inputs }) => inputs === 'all' || inputs.includes(path)),
  };
  return (await Promise.all(CACHES.map(async (caches) => (await caches.warm?.(setup)) ?? []))).flat();
}

function filesOf(found: Scan): Omit<SetupArea, 'created'> {
  const read = async (path: string): Promise<string> => {
    const entry = found.get(path);
    return entry?.stat.isFile() ? readFile(entry.location, 'utf8') : '';
  };
  return { paths: [...found.keys()], read };
}
