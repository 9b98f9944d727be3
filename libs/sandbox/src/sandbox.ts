import type { NetworkPolicy } from '@andon/egress';
import type { SandboxSettings } from '@andon/settings';
import type { Command, CommandResult } from './command';
import type { Mount } from './mount';
import type { Service } from './services';

export interface SandboxOptions {
  hostEnv: NodeJS.ProcessEnv;
  settings: SandboxSettings;
  /** Kept from commands even below a mounted folder, as the host's home and Andon's always are. */
  privatePaths?: readonly string[];
}

export interface RunOptions {
  /** The workspace, the home and whatever else this command needs beside the toolchains. */
  mounts: readonly Mount[];
  env?: Record<string, string>;
  /** From `withNetwork`, and for setup alone. */
  network?: SetupNetwork;
  /** Ready before the command starts, and ended with it. */
  services?: readonly Service[];
}

/** What setup's commands did on the network so far. */
export interface SetupNetwork {
  readonly hostsUsed: string[];
  /** Each names the host and the setting that would allow it, or why an allowed host could not be reached. */
  readonly refusals: string[];
}

/** Runs commands with the host's toolchains as they are now, and with nothing else of the host. */
export interface Sandbox {
  /** Differs between two hosts, or two moments, whose toolchains or sandbox settings differ. */
  readonly fingerprint: string;
  /** What a new home starts with, by relative path. */
  readonly homeFiles: Record<string, string>;
  /** The registries' tokens. No command is given one, but a registry could repeat it in an answer. */
  readonly networkSecrets: readonly string[];
  /** Runs a proxy for as long as `work` lasts. Commands that are given `network` reach it, and nothing else. */
  withNetwork<T>(policy: NetworkPolicy, work: (network: SetupNetwork) => Promise<T>): Promise<T>;
  /** No process of the command is left once this resolves. */
  run(command: Command, options: RunOptions): Promise<CommandResult>;
  /** For Andon's own commands: no program, variable or home that a project or an agent could have prepared. */
  runInternal(command: Command, options: Pick<RunOptions, 'mounts' | 'env'>): Promise<CommandResult>;
}

export interface CheckOptions {
  hostEnv?: NodeJS.ProcessEnv;
  /** Whether overlays work depends on the file system, so name the folder that will hold them. */
  folder?: string;
  platform?: NodeJS.Platform;
}

/** `description` is for `andon doctor`. `message` has the cause and the remedy. */
export type SandboxCheck = { ok: true; description: string; overlay: boolean } | { ok: false; message: string };

/** One way of isolating commands. */
export interface SandboxAdapter {
  name: string;
  platforms: readonly NodeJS.Platform[];
  /** Starts a real sandbox, since only that shows what the kernel and its security modules allow. */
  check(options: CheckOptions): Promise<SandboxCheck>;
  create(options: SandboxOptions): Sandbox;
}
