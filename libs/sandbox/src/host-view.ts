import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isWithin, type Mount } from './mount';

/** Orders the mounts of host folders, and covers each private path wherever one of them would show it. */
export function hostView(mounts: readonly Mount[], privatePaths: readonly string[]): Mount[] {
  const secrets = [...new Set(privatePaths.filter(existsSync).map((path) => realpathSync(path)))];
  const covers = mounts.flatMap((mount) => {
    if (mount.kind !== 'read' || !existsSync(mount.from)) return [];
    const source = realpathSync(mount.from);
    return secrets.filter((path) => isWithin(path, source)).map((path) => cover(path, mount.at, source));
  });
  const view: Mount[] = [];
  for (const mount of [...mounts, ...covers].sort((a, b) => a.at.length - b.at.length)) {
    const above = view.findLast((earlier) => isWithin(mount.at, earlier.at));
    const isShown = above !== undefined && above.kind !== 'empty';
    const isCover = mount.kind === 'empty' || mount.kind === 'text';
    if (isCover ? isShown : !isShown) view.push(mount);
  }
  return view;
}

function cover(path: string, mountedAt: string, source: string): Mount {
  const at = join(mountedAt, relative(source, path));
  if (statSync(path).isDirectory()) return { kind: 'empty', at };
  return { kind: 'text', at, text: at.endsWith('.xml') ? '<settings/>' : '' };
}
