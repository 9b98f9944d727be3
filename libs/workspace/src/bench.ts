import { isInstallFolder } from '@andon/ecosystems';
import { removeFolder } from '@andon/cache';
import { filesOf, joinNul, NO_SETTINGS, type Revision } from '@andon/git';
import {
  type Command,
  type CommandResult,
  createVolume,
  type Mount,
  SANDBOX_HOME,
  type SetupNetwork,
  type Volume,
  WORKSPACE,
} from '@andon/sandbox';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { scan } from './scan';
import type { Ground, Prepared } from './setup/prepared';
import { createClone } from './view/clone';
import { viewOf } from './view/view';

const OWN_TIMEOUT_MS = 10 * 60_000;
const OWN_MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
/** For work that belongs to no run. */
const OWN_BRANCH = 'andon-change';
const REMOVE = `xargs -0 sh -c 'rm -f -- "$@" && git update-index --force-remove -- "$@"' sh`;

export interface BenchRequest {
  ground: Ground;
  prepared: Prepared | undefined;
  /** The change, or the base itself. */
  head: Revision;
  hide: ((path: string) => boolean) | undefined;
  /** Make setup's output anew from the change's files, although paths are hidden. */
  rebuilt?: boolean;
  signal: AbortSignal;
}

/** One step's writable files over the cached layers, and the means to run commands on them. */
export class Bench {
  private readonly closing = new AbortController();

  private constructor(
    private readonly request: BenchRequest,
    /** A host folder that no command can see. */
    readonly folder: string,
    readonly workspace: Volume,
    private readonly home: Volume,
    private readonly history: readonly Mount[],
  ) {}

  static async create(request: BenchRequest): Promise<Bench> {
    const { ground, prepared, head, hide } = request;
    const { cache, base, overlay } = ground;
    const hidden = hide ? filesOf(await base.tree()).filter((path) => hide(path)) : [];
    const view = await viewOf(ground, head, hide);
    const { branch = OWN_BRANCH } = ground.environment;

    const folder = await cache.scratch();
    try {
      await mkdir(join(folder, 'tmp'));
      const clone = await createClone(join(folder, 'clone'), { view, branch, checkout: ground.checkout });
      const layers = [ground.checkout, prepared?.layers.workspace, clone.layer].filter((layer) => layer !== undefined);
      const homeLayers = prepared ? [prepared.layers.home] : [];
      const workspace = await createVolume({ at: WORKSPACE, layers, folder: join(folder, 'workspace'), overlay });
      const home = await createVolume({ at: SANDBOX_HOME, layers: homeLayers, folder: join(folder, 'home'), overlay });
      const bench = new Bench(request, folder, workspace, home, clone.mounts);
      const unwanted = [...hidden, ...(prepared?.looseFiles.filter((path) => hide?.(path)) ?? [])];
      const script = [
        ...(unwanted.length > 0 ? [REMOVE] : []),
        // Writes only what the change alters, which thereby gets a fresh time.
        ...(head === base ? [] : [`git read-tree --reset -u ${view.base} ${view.head}`]),
      ];
      if (script.length > 0) await bench.own(script.join(' && '), { stdin: joinNul(unwanted) });
      return bench;
    } catch (error) {
      await removeFolder(folder);
      throw error;
    }
  }

  /** `network` is for a bench on which no agent's command has run, and that holds none of its code. */
  exec(command: Command, defaults: Record<string, string> = {}, network?: SetupNetwork): Promise<CommandResult> {
    const { sandbox, environment } = this.request.ground;
    const mounts: Mount[] = [
      this.workspace.mount,
      this.home.mount,
      ...this.history,
      { kind: 'write', at: '/tmp', from: join(this.folder, 'tmp') },
    ];
    const signal = AbortSignal.any([
      this.request.signal,
      this.closing.signal,
      ...(command.signal ? [command.signal] : []),
    ]);
    const services = command.withServices ? environment.services : undefined;
    return sandbox.run({ ...command, signal }, { mounts, env: { ...defaults, ...environment.env }, network, services });
  }

  /** Runs a script of Andon's own, which has to succeed, and gives its output. */
  async own(
    script: string,
    options: { stdin?: string; mounts?: Mount[]; env?: Record<string, string>; home?: boolean } = {},
  ): Promise<string> {
    const { stdin, mounts = [], env, home } = options;
    const { ground, signal } = this.request;
    const result = await ground.sandbox.runOwn(
      { argv: ['sh', '-c', script], stdin, timeoutMs: OWN_TIMEOUT_MS, maxOutputBytes: OWN_MAX_OUTPUT_BYTES, signal },
      {
        mounts: [this.workspace.mount, ...(home ? [this.home.mount] : []), ...this.history, ...mounts],
        env: { ...NO_SETTINGS, ...env },
      },
    );
    signal.throwIfAborted();
    if (result.exitCode === 0 && result.omittedBytes === 0) return result.stdout;
    throw new Error(`\`${script}\` failed in the workspace with exit code ${result.exitCode}: ${result.stderr.trim()}`);
  }

  /** For after setup has run here, which may have written such a file. */
  async removeHidden(): Promise<void> {
    const { hide } = this.request;
    if (!hide) return;
    const found = await scan(this.workspace.written, isInstallFolder);
    const hidden = [...found].flatMap(([path, { stat }]) => (stat.isFile() && hide(path) ? path : []));
    await this.own('xargs -0r rm -f --', { stdin: joinNul(hidden) });
  }

  /** Ends the command that is running, and refuses later ones. */
  stop(): void {
    this.closing.abort();
  }

  remove(): Promise<void> {
    return removeFolder(this.folder);
  }
}
