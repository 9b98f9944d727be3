import { collect, registryUrl } from '@andon/ecosystems';
import { EgressProxy, type NetworkPolicy, endpointOf, type Upstream } from '@andon/egress';
import type { Registry } from '@andon/settings';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import type { Mount } from '../mount';
import type { SetupNetwork } from '../sandbox';
import { socketFolder } from '../socket-folder';
import { BRIDGE, bridgeArguments, NETWORK_FOLDER, PROXY_PORT, SOCKET_NAME } from './bridge';
import { BUNDLE_VARIABLES, trustedCertificates } from './certificates';
import { credentialsFor } from './registries';

const PROXY_SETTINGS = ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy'];
const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'];

export interface HostNetwork {
  hostEnv: NodeJS.ProcessEnv;
  /** Proxy and certificate settings that the host keeps in files, as the variables that mean the same. */
  defaults: Record<string, unknown>;
  /** From the host's package-manager settings. */
  hostRegistries: readonly URL[];
  registries: readonly Registry[];
  setupHosts: readonly string[];
}

/** A running proxy, and what a command needs to use it. */
export class ProxyNetwork implements SetupNetwork {
  readonly hostsUsed: string[];
  readonly refusals: string[];
  readonly mounts: Mount[];
  private readonly env: Record<string, string> = {};
  /** Added to the end of the command's own variables. */
  private readonly options: Record<string, string> = {};

  private constructor(
    private readonly proxy: EgressProxy,
    private readonly folder: string,
    /** Goes before the command's own. */
    readonly argv: readonly string[],
  ) {
    ({ hostsUsed: this.hostsUsed, refusals: this.refusals } = proxy);
    this.mounts = [{ kind: 'read', from: folder, at: NETWORK_FOLDER }];
    for (const name of PROXY_VARIABLES) this.env[name] = `http://127.0.0.1:${PROXY_PORT}`;
  }

  static async open(policy: NetworkPolicy, host: HostNetwork): Promise<ProxyNetwork> {
    const { setupHosts } = host;
    const credentials = credentialsFor(host.registries, host.hostEnv);
    const registries = [...host.hostRegistries, ...host.registries.map(({ url }) => registryUrl(url))];
    const upstream: Upstream = settingsOf(host, PROXY_SETTINGS);
    const certificates = Object.entries(settingsOf(host, [...BUNDLE_VARIABLES, 'SSL_CERT_DIR'])).filter(
      ([, path]) => isAbsolute(path) && existsSync(path),
    );
    const trusted = (): string[] => trustedCertificates(certificates.map(([, path]) => path));
    const named = [...registries, ...setupHosts.flatMap((pattern) => URL.parse(`http://${pattern}`) ?? [])];

    const folder = await socketFolder('andon-network-');
    let proxy: EgressProxy | undefined;
    try {
      const options = { policy, registries, setupHosts, upstream, credentials, trusted };
      proxy = await EgressProxy.listen(join(folder, SOCKET_NAME), options);
      const network = new ProxyNetwork(proxy, folder, bridgeArguments(named.map(endpointOf)));
      await writeFile(join(folder, 'bridge.cjs'), BRIDGE);
      for (const [name, from] of certificates) network.show(name, from);
      await network.configure(proxy.authority ? [...trusted(), proxy.authority] : undefined);
      return network;
    } catch (error) {
      await Promise.all([proxy?.close(), rm(folder, { recursive: true })]);
      throw error;
    }
  }

  /** The command's variables, with those that lead it to the proxy. */
  extendEnv(env: Record<string, string>): Record<string, string> {
    const extended = Object.entries(this.options).map(
      ([name, more]) => [name, `${env[name] ?? ''} ${more}`.trim()] as const,
    );
    return { ...env, ...this.env, ...Object.fromEntries(extended) };
  }

  async close(): Promise<void> {
    await this.proxy.close();
    await rm(this.folder, { recursive: true });
  }

  private show(name: string, from: string): void {
    this.env[name] = `/sandbox/certificates/${name}`;
    this.mounts.push({ kind: 'read', from, at: this.env[name] });
  }

  /** `certificates` are set where the proxy has an authority of its own. */
  private async configure(certificates: readonly string[] | undefined): Promise<void> {
    if (certificates) {
      await writeFile(join(this.folder, 'trusted.pem'), `${certificates.join('\n')}\n`);
      for (const name of BUNDLE_VARIABLES) this.env[name] = `${NETWORK_FOLDER}/trusted.pem`;
    }
    const proxy = { port: PROXY_PORT, folder: NETWORK_FOLDER, certificates };
    for (const { env, options, files = {} } of collect(({ registries }) => registries?.useProxy?.(proxy))) {
      Object.assign(this.env, env);
      Object.assign(this.options, options);
      for (const [name, bytes] of Object.entries(files)) await writeFile(join(this.folder, name), bytes);
    }
  }
}

function settingsOf({ hostEnv, defaults }: HostNetwork, names: readonly string[]): Record<string, string> {
  const entries = names.map((name) => [name, hostEnv[name] || hostEnv[name.toUpperCase()] || defaults[name]]);
  const set = entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string' && entry[1] !== '');
  return Object.fromEntries(set);
}
