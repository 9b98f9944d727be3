import type { Artifacts, Change, Source } from '@andon/run';
import { checkSandbox, Sandbox, SandboxUnavailableError } from '@andon/sandbox';
import { readFile, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { applyPatch } from './apply-patch';
import { Cache } from './cache';
import { compose } from './compose';
import {
  type Diff,
  type Environment,
  type OpenRequest,
  type Restoration,
  SetupFailedError,
  type SetupResult,
  type Workspace,
} from './contract';
import { readDiff } from './diff';
import { decode, exactEncodingOf, wideEncodingOf } from './encoding';
import { digest } from './digest';
import { borrowing, Mirror } from './mirror';
import { openWorkspace } from './open';
import { environmentKey, type Ground, prepare } from './setup/prepared';
import { filesOf, isFile, LINK_MODE } from './tree';

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_LINKS = 8;

export interface WorkspacesOptions {
  cacheDir: string;
  artifacts: Artifacts;
  /** Where bubblewrap, toolchains and network settings are looked up. */
  hostEnv?: NodeJS.ProcessEnv;
}

/** Builds what a step works on from stored bundles. Any number of these, in any processes, may share a cache. */
export class Workspaces {
  private readonly cache: Cache;
  private readonly mirror: Mirror;
  private overlay: boolean | undefined;

  constructor(private readonly options: WorkspacesOptions) {
    this.cache = new Cache(options.cacheDir);
    this.mirror = new Mirror(this.cache, options.artifacts);
  }

  async listFiles(source: Source): Promise<string[]> {
    return filesOf(await (await this.mirror.base(source)).tree());
  }

  /**
   * The start of a file in the base commit, or in a change. Links are followed within the commit. With `exact`, the text
   * is for a `Restoration` and not for a reader.
   */
  async readFile(
    source: Source,
    path: string,
    { change, maxBytes = MAX_FILE_BYTES, exact }: { change?: Change; maxBytes?: number; exact?: boolean } = {},
  ): Promise<string | undefined> {
    const base = await this.mirror.base(source);
    const revision = change ? await this.mirror.change(base, change) : base;
    const tree = await revision.tree();
    for (let links = 0, at = posix.normalize(path); links < MAX_LINKS; links++) {
      const entry = tree.get(at);
      if (!entry || !isFile(tree, at)) break;
      const chunks: Buffer[] = [];
      let bytes = 0;
      for await (const chunk of revision.git.stream(['cat-file', 'blob', entry.object])) {
        chunks.push(chunk);
        if ((bytes += chunk.length) >= maxBytes) break;
      }
      const content = Buffer.concat(chunks).subarray(0, maxBytes);
      const text = decode(content, exact ? exactEncodingOf(content) : (wideEncodingOf(content) ?? 'UTF-8'));
      if (entry.mode !== LINK_MODE) return text;
      if (posix.isAbsolute(text)) break;
      at = posix.join(posix.dirname(at), text);
    }
    return undefined;
  }

  async baseTree(source: Source): Promise<string> {
    return (await this.mirror.base(source)).git.text(['rev-parse', `${source.baseCommit}^{tree}`]);
  }

  async diff(source: Source, change: Change, since?: Change): Promise<Diff> {
    const base = await this.mirror.base(source);
    const to = await this.mirror.change(base, change);
    const from = since ? await this.mirror.change(base, since) : base;
    return readDiff(borrowing(to.git, from.objects), from.commit, to.commit);
  }

  /** The change with some of its paths put back as the base has them, or as `earlier` does. */
  async compose(
    source: Source,
    change: Change,
    restorations: readonly Restoration[],
    earlier?: Change,
  ): Promise<Change> {
    const base = await this.mirror.base(source);
    const head = await this.mirror.change(base, change);
    const from = earlier ? await this.mirror.change(base, earlier) : base;
    return compose({ base, head, from, restorations }, this.cache, this.options.artifacts);
  }

  async applyPatch(source: Source, patch: string, message: string): Promise<Change> {
    return applyPatch({ base: await this.mirror.base(source), patch, message }, this.cache, this.options.artifacts);
  }

  async setUp(environment: Environment, signal: AbortSignal): Promise<SetupResult> {
    try {
      const prepared = await prepare(await this.ground(environment), signal);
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
    const ground = await this.ground(environment);
    const head = change ? await this.mirror.change(ground.base, change) : ground.base;
    const prepared = await prepare(ground, signal);
    return openWorkspace({ ground, prepared, head, hide, rebuilt, signal }, this.options.artifacts);
  }

  private async ground(environment: Environment): Promise<Ground> {
    if (this.overlay === undefined) {
      const check = await checkSandbox({ hostEnv: this.options.hostEnv, folder: await this.cache.shelf('scratch') });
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
    return new Sandbox({ hostEnv: this.options.hostEnv ?? process.env, settings, privatePaths: [this.cache.root] });
  }
}
