import { digest } from '@andon/cache';
import { Commits, type CommitsOptions } from '@andon/git';
import { checkSandbox, createSandbox, type Sandbox, SandboxUnavailableError } from '@andon/sandbox';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Environment, type OpenRequest, SetupFailedError, type SetupResult, type Workspace } from './workspace';
import { openWorkspace } from './open';
import type { BaseContext } from './base-context';
import { environmentKey, prepare } from './setup/prepared';

export interface WorkspacesOptions extends CommitsOptions {
  /** Where bubblewrap, toolchains and network settings are looked up. */
  hostEnv?: NodeJS.ProcessEnv;
}

/** Builds what a step works on from stored bundles. Any number of these, in any processes, may share a cache. */
export class Workspaces extends Commits {
  private overlay: boolean | undefined;

  constructor(private readonly options: WorkspacesOptions) {
    super(options);
  }

  async setUp(environment: Environment, signal: AbortSignal): Promise<SetupResult> {
    try {
      const prepared = await prepare(await this.context(environment), signal);
      return { ok: true, cached: prepared?.cached ?? false, commands: prepared?.commands ?? [] };
    } catch (error) {
      if (error instanceof SetupFailedError) return error.result;
      throw error;
    }
  }

  /** Caches a JSON value for this base commit, environment and toolchain, if `keep` agrees. */
  async remember<T>(
    environment: Environment,
    key: string,
    compute: () => Promise<T>,
    keep: (value: T) => boolean,
  ): Promise<T> {
    const { baseCommit, refs } = environment.source;
    const name = digest(environmentKey(environment, this.sandbox(environment)), baseCommit, refs, key);
    const found = await this.cache.find('results', name);
    if (found) return (JSON.parse(await readFile(join(found, 'value.json'), 'utf8')) as { value: T }).value;
    const value = await compute();
    if (keep(value)) {
      await this.cache.add('results', name, (folder) =>
        writeFile(join(folder, 'value.json'), JSON.stringify({ value })),
      );
    }
    return value;
  }

  async open({ environment, change, hide, rebuilt, signal }: OpenRequest): Promise<Workspace> {
    signal.throwIfAborted();
    const context = await this.context(environment);
    const head = change ? await this.mirror.change(context.base, change) : context.base;
    const prepared = await prepare(context, signal);
    return openWorkspace({ context, prepared, head, hide, rebuilt, signal }, this.options.artifacts);
  }

  private async context(environment: Environment): Promise<BaseContext> {
    if (this.overlay === undefined) {
      const check = await checkSandbox({ hostEnv: this.options.hostEnv, folder: await this.cache.folderOf('scratch') });
      if (!check.ok) throw new SandboxUnavailableError(check.message);
      this.overlay = check.overlay;
    }
    const base = await this.mirror.base(environment.source);
    const checkout = await this.mirror.checkout(base);
    return {
      cache: this.cache,
      environment,
      sandbox: this.sandbox(environment),
      overlay: this.overlay,
      base,
      checkout,
    };
  }

  /** Made anew each time, so that a toolchain installed while Andon runs is found. */
  private sandbox({ sandbox: settings }: Environment): Sandbox {
    return createSandbox({ hostEnv: this.options.hostEnv ?? process.env, settings, privatePaths: [this.cache.root] });
  }
}
