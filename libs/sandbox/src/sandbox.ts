import { homeOf } from '@andon/home';
import type { SandboxSettings } from '@andon/settings';
import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { launch } from './bubblewrap';
import type { Command, CommandResult } from './command';
import { hostView, SETTINGS_FILES } from './host-view';
import { isWithin, type Mount, readOnly, SANDBOX_HOME, WORKSPACE } from './mount';
import { type Network, networkOf, OFFLINE_ENV } from './network';
import { readPackageSettings } from './package-settings';
import { findBubblewrap } from './remedies';
import { etcMounts, programMounts, SYSTEM_PRIVATE } from './system';
import { findToolchains, hostHome } from './toolchains';

const PROJECT_PATH = [
  ...['.venv/bin', 'node_modules/.bin'].map((folder) => `${WORKSPACE}/${folder}`),
  ...['.local/bin', 'go/bin', '.cargo/bin'].map((folder) => `${SANDBOX_HOME}/${folder}`),
];

const FIXED_ENV = {
  HOME: SANDBOX_HOME,
  USER: 'sandbox',
  LANG: 'C.UTF-8',
  TERM: 'dumb',
  CI: 'true',
  COREPACK_ENABLE_AUTO_PIN: '0',
  COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  UV_LINK_MODE: 'copy',
  npm_config_update_notifier: 'false',
  pnpm_config_store_dir: `${SANDBOX_HOME}/.local/share/pnpm/store`,
};

export interface SandboxOptions {
  hostEnv: NodeJS.ProcessEnv;
  settings: SandboxSettings;
  /** Kept from commands even below a mounted folder, as the host's home and Andon's always are. */
  privatePaths?: readonly string[];
}

export interface Surroundings {
  /** The workspace, the home and whatever else this command needs beside the toolchains. */
  mounts: readonly Mount[];
  env?: Record<string, string>;
  /** The host's network, with its proxy and certificate settings. For setup alone. */
  network?: boolean;
}

/** The host's toolchains as they are now, and the means to run commands with them and nothing else of the host. */
export class Sandbox {
  /** Differs between two hosts, or two moments, whose toolchains or sandbox settings differ. */
  readonly fingerprint: string;
  /** What a new home starts with, by relative path. */
  readonly homeFiles: Record<string, string>;
  private readonly bwrap: string;
  private readonly view: Mount[];
  private readonly toolPath: string;
  private readonly env: Record<string, string>;
  private readonly network: Network;

  constructor({ hostEnv, settings, privatePaths = [] }: SandboxOptions) {
    this.bwrap = findBubblewrap(hostEnv);
    const granted = settings.mounts.map((folder) => resolve(folder));
    const tools = findToolchains(hostEnv, granted);
    const packages = readPackageSettings(hostEnv, tools.prefixes);
    const secrets = [
      ...[hostHome(hostEnv), homeOf(hostEnv).root, ...privatePaths, ...SYSTEM_PRIVATE],
      ...tools.prefixes.flatMap((prefix) => SETTINGS_FILES.map((file) => join(prefix, file))),
    ];
    const toolMounts = tools.mounts.filter((mount) => !isWithin(mount.at, WORKSPACE));
    this.view = hostView([...programMounts(), ...toolMounts, ...granted.map(readOnly)], secrets);
    this.toolPath = tools.path.join(':');
    this.homeFiles = packages.homeFiles;
    this.network = networkOf(hostEnv, packages.networkDefaults);
    const passed = settings.env.flatMap((name) => (hostEnv[name] === undefined ? [] : [[name, hostEnv[name]]]));
    this.env = { ...tools.env, ...packages.env, ...(Object.fromEntries(passed) as Record<string, string>) };
    this.fingerprint = createHash('sha256')
      .update(JSON.stringify([[...new Set(tools.versions)], this.env, this.homeFiles, granted]))
      .digest('hex');
  }

  /** Text that a command with network was given, and that must not outlive it. */
  get networkSecrets(): readonly string[] {
    return this.network.secrets;
  }

  run(command: Command, { mounts, env, network = false }: Surroundings): Promise<CommandResult> {
    const PATH = [...PROJECT_PATH, this.toolPath].join(':');
    return launch(
      {
        bwrap: this.bwrap,
        network,
        mounts: this.arrange([...etcMounts(network), ...(network ? this.network.mounts : []), ...mounts]),
        env: { ...FIXED_ENV, PATH, ...(network ? this.network.env : OFFLINE_ENV), ...this.env, ...env },
      },
      command,
    );
  }

  /** For Andon's own commands: no program, variable or home that a project or an agent could have prepared. */
  runOwn(command: Command, { mounts, env }: Omit<Surroundings, 'network'>): Promise<CommandResult> {
    const ownEnv = { PATH: this.toolPath, LC_ALL: 'C', ...env };
    return launch({ bwrap: this.bwrap, network: false, mounts: this.arrange(mounts), env: ownEnv }, command);
  }

  /** /tmp comes first, since a toolchain may lie below it. */
  private arrange(mounts: readonly Mount[]): Mount[] {
    const temporary = mounts.find((mount) => mount.at === '/tmp') ?? { kind: 'empty', at: '/tmp' };
    return [temporary, ...this.view, ...mounts.filter((mount) => mount !== temporary)];
  }
}
