import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rmdir, stat, utimes } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { CacheUse } from './cache-use';
import { digest } from './digest';
import { KeyedQueue } from './keyed-queue';
import { removeFolder } from './remove-folder';

const DAY_MS = 24 * 60 * 60_000;
/** Days without use after which an entry goes. No step lasts over one. */
const LIFETIME_DAYS = { packs: 30, bases: 7, changes: 7, checkouts: 7, views: 7, setups: 7, results: 7, scratch: 2 };

export type CacheKind = keyof typeof LIFETIME_DAYS;

export interface CacheEntry {
  /** `remotes` holds the clones of remote repositories. */
  kind: CacheKind | 'remotes';
  name: string;
  usedAtMs: number;
}

const ALL_KINDS = [...Object.keys(LIFETIME_DAYS), 'remotes'] as CacheEntry['kind'][];

/** Shared by all steps in this process, so that they do not build the same entry side by side. */
const building = new KeyedQueue();

/**
 * Folders that never change once they exist. Each is built aside and renamed into place, so processes need no lock,
 * and one that is killed leaves no half-built entry.
 */
export class Cache {
  readonly root: string;
  private prunedAt = 0;

  constructor(root: string) {
    this.root = resolve(root);
  }

  async folderOf(kind: CacheKind): Promise<string> {
    await CacheUse.of(this.root).announce();
    const folder = join(this.root, kind);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  /** The entry's folder if it exists, marked as used. */
  async find(kind: CacheKind, name: string): Promise<string | undefined> {
    await CacheUse.of(this.root).announce();
    const folder = join(this.root, kind, name);
    const now = new Date();
    if (!(await utimes(folder, now, now).then(() => true, ignore('ENOENT')))) return undefined;
    // An eviction that looked before the mark was made is either called off here, or has happened.
    await rmdir(this.binOf(kind, name)).catch(ignore('ENOENT', 'ENOTEMPTY'));
    return existsSync(folder) ? folder : undefined;
  }

  async entry(kind: CacheKind, name: string, build: (folder: string) => Promise<void>): Promise<string> {
    return this.exclusively(
      `${kind}/${name}`,
      async () => (await this.find(kind, name)) ?? this.add(kind, name, build),
    );
  }

  exclusively<T>(name: string, job: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return building.run(join(this.root, name), job, signal);
  }

  async add(kind: CacheKind, name: string, build: (folder: string) => Promise<void>): Promise<string> {
    const folder = join(await this.folderOf(kind), name);
    await this.prune();
    await this.withScratch(async (staging) => {
      await build(staging);
      // Another process may have been quicker, and its entry is as good.
      await rename(staging, folder).catch(ignore('ENOTEMPTY', 'EEXIST'));
    });
    await this.find(kind, name);
    return folder;
  }

  async scratch(): Promise<string> {
    const folder = await mkdtemp(`${await this.folderOf('scratch')}/`);
    CacheUse.of(this.root).holdScratch(folder);
    return folder;
  }

  async withScratch<T>(job: (folder: string) => Promise<T>): Promise<T> {
    const folder = await this.scratch();
    try {
      return await job(folder);
    } finally {
      if (existsSync(folder)) await removeFolder(folder);
    }
  }

  /** Least recently used first. */
  async entries(kinds = ALL_KINDS): Promise<CacheEntry[]> {
    const entries: CacheEntry[] = [];
    for (const kind of kinds) {
      for (const name of (await readdir(join(this.root, kind)).catch(ignore('ENOENT'))) ?? []) {
        const found = await stat(join(this.root, kind, name)).catch(ignore('ENOENT'));
        if (found) entries.push({ kind, name, usedAtMs: found.mtimeMs });
      }
    }
    return entries.sort((a, b) => a.usedAtMs - b.usedAtMs);
  }

  /** Removes an entry, unless it has been used since it was listed. It is moved first, so nobody finds half of it. */
  async evict({ kind, name, usedAtMs }: CacheEntry): Promise<boolean> {
    const [folder, bin] = [join(this.root, kind, name), this.binOf(kind, name)];
    await mkdir(join(this.root, 'scratch'), { recursive: true, mode: 0o700 });
    // A bin that exists is another process's. If that one was killed, its bin is evicted in turn, as scratch.
    if (!(await mkdir(bin).then(() => true, ignore('EEXIST')))) return false;
    try {
      if ((await stat(folder).catch(ignore('ENOENT')))?.mtimeMs !== usedAtMs) return false;
      return (await rename(folder, join(bin, 'entry')).then(() => true, ignore('ENOENT'))) ?? false;
    } finally {
      await removeFolder(bin);
    }
  }

  private binOf(kind: string, name: string): string {
    return join(this.root, 'scratch', `bin-${digest(kind, name)}`);
  }

  private async prune(): Promise<void> {
    if (Date.now() - this.prunedAt < DAY_MS) return;
    this.prunedAt = Date.now();
    for (const entry of await this.entries()) {
      const days = LIFETIME_DAYS[entry.kind === 'remotes' ? 'packs' : entry.kind];
      if (Date.now() - entry.usedAtMs > days * DAY_MS) await this.evict(entry);
    }
  }
}

/** For `catch`: passes over the system errors with these codes. */
export function ignore(...codes: string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? '')) throw error;
    return undefined;
  };
}
