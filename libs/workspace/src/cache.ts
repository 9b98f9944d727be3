import { removeFolder } from '@andon/sandbox';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, stat, utimes } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { KeyedQueue } from './queue';

const DAY_MS = 24 * 60 * 60_000;
/** Days without use after which an entry goes. No step lasts over one. */
const LIFETIME_DAYS = { packs: 30, bases: 7, changes: 7, checkouts: 7, views: 7, setups: 7, results: 7, scratch: 2 };

export type Shelf = keyof typeof LIFETIME_DAYS;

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

  async shelf(shelf: Shelf): Promise<string> {
    const folder = join(this.root, shelf);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  /** The entry's folder if it exists, marked as used. */
  async find(shelf: Shelf, name: string): Promise<string | undefined> {
    const folder = join(this.root, shelf, name);
    const now = new Date();
    return utimes(folder, now, now).then(() => folder, ignore('ENOENT'));
  }

  async entry(shelf: Shelf, name: string, build: (folder: string) => Promise<void>): Promise<string> {
    return this.exclusively(`${shelf}/${name}`, async () => {
      return (await this.find(shelf, name)) ?? this.add(shelf, name, build);
    });
  }

  exclusively<T>(name: string, job: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return building.run(join(this.root, name), job, signal);
  }

  async add(shelf: Shelf, name: string, build: (folder: string) => Promise<void>): Promise<string> {
    const folder = join(await this.shelf(shelf), name);
    await this.prune();
    await this.withScratch(async (draft) => {
      await build(draft);
      // Another process may have been quicker, and its entry is as good.
      await rename(draft, folder).catch(ignore('ENOTEMPTY', 'EEXIST'));
    });
    return folder;
  }

  async scratch(): Promise<string> {
    return mkdtemp(`${await this.shelf('scratch')}/`);
  }

  async withScratch<T>(job: (folder: string) => Promise<T>): Promise<T> {
    const folder = await this.scratch();
    try {
      return await job(folder);
    } finally {
      if (existsSync(folder)) await removeFolder(folder);
    }
  }

  private async prune(): Promise<void> {
    if (Date.now() - this.prunedAt < DAY_MS) return;
    this.prunedAt = Date.now();
    for (const [shelf, days] of Object.entries(LIFETIME_DAYS)) {
      const folder = await this.shelf(shelf as Shelf);
      for (const name of await readdir(folder)) {
        const found = await stat(join(folder, name)).catch(ignore('ENOENT'));
        if (found && Date.now() - found.mtimeMs > days * DAY_MS) await this.discard(join(folder, name));
      }
    }
  }

  /** Moved first, so that nobody finds it half removed. */
  private discard(folder: string): Promise<void> {
    return this.withScratch((bin) => rename(folder, bin).catch(ignore('ENOENT')));
  }
}

function ignore(...codes: string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? '')) throw error;
    return undefined;
  };
}
