import { collect, envFor, readPackageSettings } from '@andon/ecosystems';
import type { NetworkPolicy } from '@andon/egress';
import { homeOf, packageRoot } from '@andon/home';
import { type CommandLimits, sandboxSettingsSchema } from '@andon/settings';
import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { launch } from './launch';
import type { Command, CommandResult } from '../../command';
import { hostFiles } from '../../host-files';
import { hostView } from '../../host-view';
import { delegatedCgroup } from './cgroup';
import { DiskMeter } from './disk-meter';
import { withDiskSpace } from '../../limits/host-disk';
import { MB } from '../../limits/limit';
import type { Bounds } from './watchdog';
import { isWithin, type Mount, readOnly, SANDBOX_HOME, WORKSPACE, writtenFolders } from '../../mount';
import { canSizeTmpfs, findBubblewrap } from './installation';
import type { RunOptions, Sandbox, SandboxOptions, SetupNetwork } from '../../sandbox';
import { serviceArguments, STOPPING_MS } from '../../services';
import { PROXY_PORT } from '../../setup-network/bridge';
import { type HostNetwork, isProxyNetwork, withProxy } from '../../setup-network/proxy-network';
import { PLACEHOLDER, placeholdersFor, secretsOf } from '../../setup-network/registries';
import { etcMounts, programMounts, SYSTEM_PRIVATE } from '../../system';
import { findToolchains } from '../../toolchains';

const PROJECT_PATH = [
  ...collect(({ toolchain }) => toolchain?.path?.workspace)
    .toReversed()
    .map((folder) => `${WORKSPACE}/${folder}`),
  ...['.local/bin', ...collect(({ toolchain }) => toolchain?.path?.home)].map((folder) => `${SANDBOX_HOME}/${folder}`),
];

/** A global installation lies below Node's folder, which commands can read, and these cases hold their own answers. */
const EVAL_CASES = join(packageRoot, 'library', 'evals');

const FIXED_ENV = {
  HOME: SANDBOX_HOME,
  USER: 'sandbox',
  LANG: 'C.UTF-8',
  TERM: 'dumb',
  CI: 'true',
  ...envFor('always', SANDBOX_HOME),
};

export class BubblewrapSandbox implements Sandbox {
  readonly fingerprint: string;
  readonly homeFiles: Record<string, string>;
  private readonly bwrap: string;
  private readonly view: Mount[];
  private readonly toolPath: string;
  private readonly env: Record<string, string>;
  private readonly network: HostNetwork;
  private readonly limits: CommandLimits;
  private readonly cgroup = delegatedCgroup();
  /** By the folders that they measure, since a step's files outlast each command. */
  private readonly meters = new Map<string, DiskMeter>();

  constructor({ hostEnv, settings: written, privatePaths = [] }: SandboxOptions) {
    const settings = sandboxSettingsSchema.parse(written);
    const { registries, setupHosts } = settings;
    this.limits = settings.limits;
    this.bwrap = findBubblewrap(hostEnv);
    const granted = settings.mounts.map((folder) => resolve(folder));
    const host = hostFiles(hostEnv);
    const tools = findToolchains(host, granted);
    const packages = readPackageSettings(host, {
      home: SANDBOX_HOME,
      installations: tools.prefixes,
      proxyPort: PROXY_PORT,
      tokenPlaceholder: PLACEHOLDER,
    });
    const privateFiles = collect(({ toolchain }) => toolchain?.privateFiles);
    const secrets = [
      ...[host.home, homeOf(hostEnv).root, EVAL_CASES, ...privatePaths, ...SYSTEM_PRIVATE],
      ...tools.prefixes.flatMap((prefix) => privateFiles.map((file) => join(prefix, file))),
    ];
    const toolMounts = tools.mounts.filter((mount) => !isWithin(mount.at, WORKSPACE));
    this.view = hostView([...programMounts(), ...toolMounts, ...granted.map(readOnly)], secrets);
    this.toolPath = tools.path.join(':');
    this.homeFiles = packages.homeFiles;
    const { networkDefaults: defaults, registries: hostRegistries } = packages;
    this.network = { hostEnv, registries, setupHosts, defaults, hostRegistries };
    const passed = settings.env.flatMap((name) => (hostEnv[name] === undefined ? [] : [[name, hostEnv[name]]]));
    this.env = {
      ...tools.env,
      ...packages.env,
      ...(Object.fromEntries(passed) as Record<string, string>),
      ...placeholdersFor(registries),
    };
    this.fingerprint = createHash('sha256')
      .update(JSON.stringify([[...new Set(tools.versions)], this.env, this.homeFiles, granted]))
      .digest('hex');
  }

  get networkSecrets(): readonly string[] {
    return secretsOf(this.network.registries, this.network.hostEnv);
  }

  withNetwork<T>(policy: NetworkPolicy, work: (network: SetupNetwork) => Promise<T>): Promise<T> {
    return withProxy(policy, this.network, work);
  }

  async run(command: Command, { mounts, env, network, services = [] }: RunOptions): Promise<CommandResult> {
    if (network && !isProxyNetwork(network)) throw new Error('A network has to come from `withNetwork`.');
    const PATH = [...PROJECT_PATH, this.toolPath].join(':');
    const variables = { ...FIXED_ENV, PATH, ...(network ? {} : envFor('offline', SANDBOX_HOME)), ...this.env, ...env };
    const { serviceSeconds } = this.limits;
    const hasServices = services.length > 0;
    const all = this.arrange([...etcMounts(), ...(network?.mounts ?? []), ...mounts, ...(command.mounts ?? [])]);
    const request = {
      bwrap: this.bwrap,
      mounts: all,
      env: network ? network.extendEnv(variables) : variables,
      wrappers: [...(network?.argv ?? []), ...(hasServices ? serviceArguments(services, serviceSeconds) : [])],
      // A service may be started twice.
      servicesMs: hasServices ? 2 * services.length * serviceSeconds * 1000 + STOPPING_MS : undefined,
    };
    return withDiskSpace(all, command, () => launch({ ...request, bounds: this.boundsFor(all) }, command));
  }

  runInternal(command: Command, { mounts, env }: Pick<RunOptions, 'mounts' | 'env'>): Promise<CommandResult> {
    const ownEnv = { PATH: this.toolPath, LC_ALL: 'C', ...env };
    return withDiskSpace(mounts, command, () =>
      launch({ bwrap: this.bwrap, mounts: this.arrange(mounts), env: ownEnv }, command),
    );
  }

  /** /tmp comes early, since a toolchain may lie below it. Some tools write beside their installation. */
  private arrange(mounts: readonly Mount[]): Mount[] {
    const temporary = mounts.find((mount) => mount.at === '/tmp') ?? this.inMemory('/tmp');
    const view = this.view.map((mount) => (mount.kind === 'empty' ? this.inMemory(mount.at) : mount));
    const others = mounts.filter((mount) => mount !== temporary);
    return [this.inMemory('/'), this.inMemory('/dev/shm'), temporary, ...view, ...others];
  }

  private inMemory(at: string): Mount {
    const { diskMb, memoryMb } = this.limits;
    return { kind: 'memory', at, maxBytes: canSizeTmpfs(this.bwrap) ? Math.min(diskMb, memoryMb) * MB : undefined };
  }

  private boundsFor(mounts: readonly Mount[]): Bounds {
    const folders = writtenFolders(mounts);
    const disk = this.meters.get(folders.join()) ?? new DiskMeter(this.bwrap, folders);
    this.meters.set(folders.join(), disk);
    const memoryFolders = mounts.filter(({ kind }) => kind === 'memory').map(({ at }) => at);
    return { limits: this.limits, disk, memoryFolders, cgroup: this.cgroup };
  }
}
