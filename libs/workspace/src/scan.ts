import { type BigIntStats, lstatSync } from 'node:fs';
import { chmod, readdir } from 'node:fs/promises';

export interface Found {
  /** The exact name on the host, which need not be UTF-8. */
  location: Buffer;
  stat: BigIntStats;
}

/** Everything below a folder by relative path, parents first. The folder itself is `.`. */
export type Scan = Map<string, Found>;

const SLASH = Buffer.from('/');

/** Follows no link. That is only safe while no command runs in the folder. */
export async function scan(folder: string, skip: (path: string) => boolean = () => false): Promise<Scan> {
  const found: Scan = new Map();
  async function visit(path: string, location: Buffer): Promise<void> {
    const names = await readdir(location, 'buffer').catch(async (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EACCES') throw error;
      await chmod(location, 0o755);
      return readdir(location, 'buffer');
    });
    for (const name of names) {
      const child = path === '.' ? name.toString() : `${path}/${name.toString()}`;
      if (name.toString() === '.git' || skip(child)) continue;
      const entry = record(child, Buffer.concat([location, SLASH, name]));
      if (entry.stat.isDirectory()) await visit(child, entry.location);
    }
  }
  function record(path: string, location: Buffer): Found {
    const entry = { location, stat: lstatSync(location, { bigint: true }) };
    found.set(path, entry);
    return entry;
  }
  await visit('.', record('.', Buffer.from(folder)).location);
  return found;
}

/** No command can set a file's change time, so no edit can pass unseen. */
export function differs(before: Found | undefined, after: Found): boolean {
  const fields = ['ino', 'ctimeNs', 'mtimeNs', 'size', 'mode'] as const;
  return !before || fields.some((field) => before.stat[field] !== after.stat[field]);
}
