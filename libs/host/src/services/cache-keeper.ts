import { log, PeriodicTask } from '@andon/bus';
import { Cache, type CacheEntry, CacheUse } from '@andon/cache';
import { diskShortage, SPACE_TO_START, type Home } from '@andon/home';
import { loadConfig } from '@andon/library';
import { fleetSettings } from '@andon/settings';
import { cacheBytes } from '@andon/telemetry';
import { execa } from 'execa';
import { statSync } from 'node:fs';
import { join } from 'node:path';

const SWEEP_MS = 60_000;
/** Intake reads a clone outside any step, and marks it only as it begins. */
const CLONE_IN_USE_MS = 60 * 60_000;

/** Keeps one host's cache within its bound. */
export class CacheKeeper {
  private readonly cache: Cache;
  /** Entries never change, so each is measured once. */
  private sizes = new Map<string, number>();

  constructor(cacheDir: string) {
    this.cache = new Cache(cacheDir);
  }

  /** Removes workspaces that a killed step left, then the least recently used entries. Gives the bytes that stay. */
  async sweep(maxBytes: number, signal?: AbortSignal): Promise<number> {
    const freeBeforeMs = await CacheUse.of(this.cache.root).freeBeforeMs();
    const isFree = ({ kind, usedAtMs }: CacheEntry): boolean =>
      usedAtMs < (kind === 'remotes' ? Date.now() - CLONE_IN_USE_MS : freeBeforeMs);

    const sizes = new Map<string, number>();
    const measured: [CacheEntry, number][] = [];
    for (const entry of await this.cache.entries()) {
      if (entry.kind !== 'scratch') measured.push([entry, await this.sizeOf(entry, sizes, signal)]);
      else if (isFree(entry)) await this.cache.evict(entry);
    }
    this.sizes = sizes;

    let total = measured.reduce((sum, [, bytes]) => sum + bytes, 0);
    for (const [entry, bytes] of measured) {
      if (total <= maxBytes || signal?.aborted) break;
      if (isFree(entry) && (await this.cache.evict(entry))) total -= bytes;
    }
    return total;
  }

  private async sizeOf(entry: CacheEntry, sizes: Map<string, number>, cancelSignal?: AbortSignal): Promise<number> {
    const folder = join(this.cache.root, entry.kind, entry.name);
    // A clone grows with the fetch that follows its mark, so it is measured until that is surely over.
    const growing = entry.kind === 'remotes' && Date.now() - entry.usedAtMs < CLONE_IN_USE_MS;
    const key = growing ? '' : `${folder} ${statSync(folder, { throwIfNoEntry: false })?.ino}`;
    let bytes = growing ? undefined : this.sizes.get(key);
    if (bytes === undefined) {
      // du fails on a folder that it may not read or that vanishes, and still gives the rest.
      const { stdout, shortMessage } = await execa('du', ['-sk', '--', folder], { reject: false, cancelSignal });
      if (!stdout && statSync(folder, { throwIfNoEntry: false })) throw new Error(shortMessage);
      bytes = parseInt(stdout || '0') * 1024;
    }
    sizes.set(key, bytes);
    return bytes;
  }
}

/** Sweeps now and every minute. Gives the function that ends it. */
export function keepCache(home: Home): () => Promise<void> {
  const keeper = new CacheKeeper(home.cache);
  const stopping = new AbortController();
  let { maxMb } = fleetSettings.cache.parse(undefined);
  const task = new PeriodicTask('Sweeping the cache', SWEEP_MS, async () => {
    const config = await loadConfig(home);
    if (config.ok) maxMb = config.value.cache.maxMb;
    else log.warn({ maxMb }, 'The cache keeps its last bound while config.yaml is invalid. See `andon check`');
    const maxBytes = maxMb * 2 ** 20;
    // On a full disk, runs need the room more than the cache does.
    const keptBytes = diskShortage(home.cache, SPACE_TO_START) ? 0 : maxBytes;
    const bytes = await keeper.sweep(keptBytes, stopping.signal).catch((error: unknown) => {
      if (!stopping.signal.aborted) throw error;
      return 0;
    });
    cacheBytes.set({ kind: 'used' }, bytes);
    cacheBytes.set({ kind: 'bound' }, maxBytes);
    if (bytes > maxBytes) log.warn({ bytes, maxBytes }, 'What is in use fills more of the cache than cache.maxMb');
  });
  task.start();
  return () => {
    stopping.abort();
    return task.stop();
  };
}
