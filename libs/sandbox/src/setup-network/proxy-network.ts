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
export interface ProxyNetwork extends SetupNetwork {
  mounts: Mount[];
  /** Goes before the command's own. */
  argv: string[];
  /** The command's variables, with those that lead it to the proxy. */
  extendEnv(env: Record<string, string>): Record<string, string>;
}

export const isProxyNetwork = (network: SetupNetwork): network is ProxyNetwork => 'extendEnv' in network;

export async function withProxy<T>(
  policy: NetworkPolicy,
  host: HostNetwork,
  work: (network: ProxyNetwork) => Promise<T>,
): Promise<T> {
  const { setupHosts } = host;
  const credentials = credentialsFor(host.registries, host.hostEnv);
  const registries = [...host.hostRegistries, ...host.registries.map(({ url }) => registryUrl(url))];
  const upstream: Upstream = settingsOf(host, PROXY_SETTINGS);
  const bundles = Object.entries(settingsOf(host, [...BUNDLE_VARIABLES, 'SSL_CERT_DIR']))
    .filter(([, from]) => isAbsolute(from) && existsSync(from))
    .map(([name, from]) => ({ name, mount: { kind: 'read', from, at: `/sandbox/certificates/${name}` } as const }));
  const trusted = (): string[] => trustedCertificates(bundles.map(({ mount }) => mount.from));
  const named = [...registries, ...setupHosts.flatMap((pattern) => URL.parse(`http://${pattern}`) ?? [])];

  const folder = await socketFolder('andon-network-');
  let proxy: EgressProxy | undefined;
  try {
    const options = { policy, registries, setupHosts, upstream, credentials, trusted };
    proxy = await EgressProxy.listen(join(folder, SOCKET_NAME), options);
    const hostBundles = Object.fromEntries(bundles.map(({ name, mount }) => [name, mount.at]));
    return await work({
      hostsUsed: proxy.hostsUsed,
      refusals: proxy.refusals,
      mounts: [{ kind: 'read', from: folder, at: NETWORK_FOLDER }, ...bundles.map(({ mount }) => mount)],
      argv: bridgeArguments(named.map(endpointOf)),
      extendEnv: await configure(folder, hostBundles, proxy.authority ? [...trusted(), proxy.authority] : undefined),
    });
  } finally {
    await proxy?.close();
    await rm(folder, { recursive: true });
  }
}

/** Writes the files that lead programs to the proxy. `certificates` are set where it has an authority of its own. */
async function configure(
  folder: string,
  hostBundles: Record<string, string>,
  certificates: readonly string[] | undefined,
): Promise<ProxyNetwork['extendEnv']> {
  const env = {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, `http://127.0.0.1:${PROXY_PORT}`])),
    ...hostBundles,
  };
  await writeFile(join(folder, 'bridge.cjs'), BRIDGE);
  if (certificates) {
    await writeFile(join(folder, 'trusted.pem'), `${certificates.join('\n')}\n`);
    for (const name of BUNDLE_VARIABLES) env[name] = `${NETWORK_FOLDER}/trusted.pem`;
  }
  const appended: Record<string, string> = {};
  const proxy = { port: PROXY_PORT, folder: NETWORK_FOLDER, certificates };
  for (const use of collect(({ registries }) => registries?.useProxy?.(proxy))) {
    Object.assign(env, use.env);
    Object.assign(appended, use.options);
    for (const [name, bytes] of Object.entries(use.files ?? {})) await writeFile(join(folder, name), bytes);
  }
  return (own) => {
    const extended = Object.entries(appended).map(
      ([name, more]) => [name, `${own[name] ?? ''} ${more}`.trim()] as const,
    );
    return { ...own, ...env, ...Object.fromEntries(extended) };
  };
}

function settingsOf({ hostEnv, defaults }: HostNetwork, names: readonly string[]): Record<string, string> {
  const entries = names.map((name) => [name, hostEnv[name] || hostEnv[name.toUpperCase()] || defaults[name]]);
  const set = entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string' && entry[1] !== '');
  return Object.fromEntries(set);
}
