import { log } from '@andon/bus';
import { homeOf, type Home } from '@andon/home';
import { loadConfig } from '@andon/library';
import { SERVICE_OPTIONS } from '@andon/service';
import { configSchema, describeProblems, type Config } from '@andon/settings';
import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { statSync, watch, type FSWatcher } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiOptions } from '../options';

/** For a change that sends no notice, as behind a link or on a network's disk. */
const POLL_MS = 250;
/** How long an editor may leave the file empty or absent while it saves. */
const SAVING_MS = 1000;
const SAVING_STEP_MS = 10;

export type Access = Config['access'] & { publicUrl?: URL };

const accessOf = ({ access, publicUrl }: Config): Access => ({
  ...access,
  publicUrl: publicUrl ? new URL(publicUrl) : undefined,
});

/** Follows config.yaml without a restart. While the file is invalid the last valid one stands, else the defaults. */
@Injectable()
export class AccessSettings implements OnModuleInit, OnModuleDestroy {
  current: Access = accessOf(configSchema.parse({}));
  /** False until the file has been valid once. */
  isLoaded = false;
  private readonly home: Home;
  private readonly listeners: (() => void)[] = [];
  private watcher?: FSWatcher;
  private timer?: NodeJS.Timeout;
  private version?: string;
  private loading: Promise<void> = Promise.resolve();

  constructor(@Inject(SERVICE_OPTIONS) { env }: ApiOptions) {
    this.home = homeOf(env);
  }

  /** A change counts when it is made, and not only when a request comes. */
  onModuleInit(): void {
    const warn = (error: unknown): void => log.warn({ err: error }, 'A change of config.yaml may be noticed late');
    const refresh = (): void => void this.refresh().catch(warn);
    this.timer = setInterval(refresh, POLL_MS).unref();
    try {
      this.watcher = watch(this.home.root, { persistent: false }, refresh).on('error', warn);
    } catch {
      // There is no home yet, or the machine has no watcher to spare. The timer does.
    }
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
    this.watcher?.close();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  async refresh(): Promise<void> {
    const file = this.stat();
    if (file.version !== this.version) {
      this.version = file.version;
      this.loading = this.loading.catch(() => undefined).then(() => this.load());
    }
    return this.loading;
  }

  private stat(): { version: string; isBlank: boolean } {
    const file = statSync(this.home.configFile, { throwIfNoEntry: false });
    return { version: `${file?.ino} ${file?.ctimeMs} ${file?.size}`, isBlank: !file?.size };
  }

  private async load(): Promise<void> {
    const before = this.stat();
    const config = await loadConfig(this.home);
    if (!config.ok) return log.warn(`The access settings stay as they were. ${describeProblems(config.problems)}`);
    // Losing the provider ends its sessions for good, so a file that is half saved must not count.
    if (this.current.oidc && !config.value.access.oidc) {
      if (await this.changesWithin(before.isBlank ? SAVING_MS : 0, before.version)) return this.load();
    }
    this.current = accessOf(config.value);
    this.isLoaded = true;
    for (const listener of this.listeners) listener();
  }

  private async changesWithin(ms: number, version: string): Promise<boolean> {
    for (let leftMs = ms; leftMs > 0 && this.stat().version === version; leftMs -= SAVING_STEP_MS) {
      await sleep(SAVING_STEP_MS);
    }
    return this.stat().version !== version;
  }
}
