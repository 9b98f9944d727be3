import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';

const RENEW_MS = 20_000;
/** A process that has been silent this long has lost its leases many times over. */
const SILENCE_MS = 10 * 60_000;
/** A service also reads the cache outside its steps, as when the API looks into a commit. That takes less than this. */
const SHORT_USE_MS = 5 * 60_000;
/** Outside a step, a scratch folder that lives longer than this was forgotten. */
const SCRATCH_USE_MS = 60 * 60_000;
/** File times come from a coarser clock. */
const MARGIN_MS = 1000;

const uses = new Map<string, CacheUse>();

/**
 * Which entries may be in use. Whoever uses an entry first marks it with the time, so one that was last marked before
 * the oldest running job began is free. Each process tells the others that moment, in a file.
 */
export class CacheUse {
  private readonly id = randomUUID();
  private readonly jobs = new Set<{ sinceMs: number }>();
  private readonly scratches = new Map<string, number>();
  /** A command such as `andon agent` is one job from its first use on. A service runs jobs or sweeps, and is not. */
  private firstUseMs = Infinity;
  private isService = false;
  private announced?: Promise<void>;

  private constructor(private readonly folder: string) {}

  static of(cacheDir: string): CacheUse {
    const folder = resolve(cacheDir, 'users');
    if (uses.size === 0) process.once('exit', () => uses.forEach((use) => rmSync(use.file, { force: true })));
    const use = uses.get(folder) ?? new CacheUse(folder);
    uses.set(folder, use);
    return use;
  }

  async during<T>(work: () => Promise<T>): Promise<T> {
    const job = { sinceMs: Date.now() };
    this.isService = true;
    this.jobs.add(job);
    try {
      return await work();
    } finally {
      this.jobs.delete(job);
    }
  }

  /** A new scratch folder counts as a job for as long as it exists. */
  holdScratch(folder: string): void {
    this.scratches.set(folder, Date.now());
  }

  /** Await it before any entry is marked. */
  announce(): Promise<void> {
    this.firstUseMs = Math.min(this.firstUseMs, Date.now());
    return (this.announced ??= this.begin().catch((error: unknown) => {
      this.announced = undefined;
      throw error;
    }));
  }

  /** No job of any process uses an entry that was last marked before this. */
  async freeBeforeMs(): Promise<number> {
    this.isService = true;
    let oldestMs = this.sinceMs;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    for (const name of await readdir(this.folder)) {
      if (name === this.id || name.endsWith('.new')) continue;
      const text = await readFile(join(this.folder, name), 'utf8').catch(() => '');
      const [sinceMs = 0, renewedMs = 0] = text.split(' ').map(Number);
      if (Date.now() - renewedMs < SILENCE_MS) oldestMs = Math.min(oldestMs, sinceMs);
      else await rm(join(this.folder, name), { force: true });
    }
    return oldestMs - MARGIN_MS;
  }

  private get file(): string {
    return join(this.folder, this.id);
  }

  /** It lies in the past, and so also covers the jobs that begin before the next renewal. */
  private get sinceMs(): number {
    for (const [folder, sinceMs] of this.scratches) {
      if (Date.now() - sinceMs > SCRATCH_USE_MS || !existsSync(folder)) this.scratches.delete(folder);
    }
    const starts = this.isService ? [...this.jobs].map(({ sinceMs }) => sinceMs) : [this.firstUseMs];
    return Math.min(Date.now() - SHORT_USE_MS, ...starts, ...this.scratches.values());
  }

  private async begin(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await this.renew();
    const timer = setInterval(() => {
      // The cache was deleted, or the disk is full. The next use begins again.
      this.renew().catch(() => {
        clearInterval(timer);
        this.announced = undefined;
      });
    }, RENEW_MS).unref();
  }

  private async renew(): Promise<void> {
    await writeFile(`${this.file}.new`, `${this.sinceMs} ${Date.now()}`);
    await rename(`${this.file}.new`, this.file);
  }
}
