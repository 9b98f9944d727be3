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
import type { BaseContext } from './base-context';
import type { Prepared } from './setup/prepared';
import { createClone } from './view/clone';
import { viewOf } from './view/view';

const SCRIPT_TIMEOUT_MS = 10 * 60_000;
const SCRIPT_OUTPUT_BYTES = 256 * 1024 * 1024;
/** For work that belongs to no run. */
const DEFAULT_BRANCH = 'andon-change';
const REMOVE = `xargs -0 sh -c 'rm -f -- "$@" && git update-index --force-remove -- "$@"' sh`;

export interface WorkingCopyRequest {
  context: BaseContext;
  prepared: Prepared | undefined;
  /** The change, or the base itself. */
  head: Revision;
  hide: ((path: string) => boolean) | undefined;
  /** Make setup's output anew from the change's files, although paths are hidden. */
  rebuilt?: boolean;
  signal: AbortSignal;
}

/** One step's writable files over the cached layers, on which commands run. */
export class WorkingCopy {
  private constructor(
    private readonly request: WorkingCopyRequest,
    /** A host folder that no command can see. */
    readonly folder: string,
    readonly workspace: Volume,
    private readonly home: Volume,
    private readonly history: readonly Mount[],
  ) {}

  static async create(request: WorkingCopyRequest): Promise<WorkingCopy> {
    const { context, prepared, head, hide } = request;
    const { cache, base, overlay } = context;
    const hidden = hide ? filesOf(await base.tree()).filter((path) => hide(path)) : [];
    const view = await viewOf(context, head, hide);
    const { branch = DEFAULT_BRANCH } = context.environment;

    const folder = await cache.scratch();
    try {
      await mkdir(join(folder, 'tmp'));
      const setup = prepared && {
        layer: prepared.layers.workspace,
        altered: prepared.traces.flatMap(({ altered }) => altered),
      };
      const clone = await createClone(join(folder, 'clone'), { view, branch, checkout: context.checkout, setup });
      const layers = [context.checkout, prepared?.layers.workspace, clone.layer].filter((layer) => layer !== undefined);
      const homeLayers = prepared ? [prepared.layers.home] : [];
      const workspace = await createVolume({ at: WORKSPACE, layers, folder: join(folder, 'workspace'), overlay });
      const home = await createVolume({ at: SANDBOX_HOME, layers: homeLayers, folder: join(folder, 'home'), overlay });
      const copy = new WorkingCopy(request, folder, workspace, home, clone.mounts);
      const unwanted = [...hidden, ...(prepared?.looseFiles.filter((path) => hide?.(path)) ?? [])];
      const script = [
        ...(unwanted.length > 0 ? [REMOVE] : []),
        // Writes only what the change alters, which thereby gets a fresh time.
        ...(head === base ? [] : [`git read-tree --reset -u ${view.base} ${view.head}`]),
      ];
      if (script.length > 0) await copy.runScript(script.join(' && '), { stdin: joinNul(unwanted) });
      return copy;
    } catch (error) {
      await removeFolder(folder);
      throw error;
    }
  }

  /** `network` is for a working copy on which no agent's command has run, and that holds none of its code. */
  exec(command: Command, defaults: Record<string, string> = {}, network?: SetupNetwork): Promise<CommandResult> {
    const { sandbox, environment } = this.request.context;
    const mounts: Mount[] = [
      this.workspace.mount,
      this.home.mount,
      ...this.history,
      { kind: 'write', at: '/tmp', from: join(this.folder, 'tmp') },
    ];
    const signal = AbortSignal.any([this.request.signal, command.signal ?? this.request.signal]);
    const services = command.withServices ? environment.services : undefined;
    return sandbox.run({ ...command, signal }, { mounts, env: { ...defaults, ...environment.env }, network, services });
  }

  /** Runs a script of Andon's own, which has to succeed, and gives its output. */
  async runScript(
    script: string,
    options: { stdin?: string; mounts?: Mount[]; env?: Record<string, string>; home?: boolean } = {},
  ): Promise<string> {
    const { stdin, mounts = [], env, home } = options;
    const { context, signal } = this.request;
    const result = await context.sandbox.runInternal(
      { argv: ['sh', '-c', script], stdin, timeoutMs: SCRIPT_TIMEOUT_MS, maxOutputBytes: SCRIPT_OUTPUT_BYTES, signal },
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
    await this.runScript('xargs -0r rm -f --', { stdin: joinNul(hidden) });
  }

  remove(): Promise<void> {
    return removeFolder(this.folder);
  }
}
