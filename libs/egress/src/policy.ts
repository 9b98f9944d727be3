import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { whyForbidden } from './addresses';
import { authorityOf, bareHost, matches, nameOf, type Endpoint, endpointOf } from './endpoint';
import { type Upstream, upstreamFor } from './upstream';

/** The base is the project's own code. A changed tree holds an agent's, and `hosts` are those that the base used. */
export type NetworkPolicy = { tree: 'base' } | { tree: 'changed'; hosts: readonly string[] };

export interface Rules {
  policy: NetworkPolicy;
  /** The operator's word, like `setupHosts`, so they may be local. */
  registries: readonly URL[];
  setupHosts: readonly string[];
  upstream: Upstream;
  resolve?: (host: string) => Promise<LookupAddress[]>;
}

/** How to reach an endpoint: at the addresses that were checked, or through the host's proxy. */
export type Route = { endpoint: Endpoint; addresses: LookupAddress[]; proxy: URL | undefined };

const resolveAll = (host: string): Promise<LookupAddress[]> => lookup(host, { all: true });

export async function routeTo(url: URL, rules: Rules): Promise<Route | { refusal: string }> {
  const { policy, registries, setupHosts, upstream, resolve = resolveAll } = rules;
  const endpoint = endpointOf(url);
  const isIn = (patterns: readonly string[]): boolean => patterns.some((pattern) => matches(pattern, endpoint));
  const refuse = (reason: string): { refusal: string } => ({
    refusal:
      `Setup may not reach ${nameOf(endpoint)}: ${reason}. ` +
      `To allow it, add "${nameOf(endpoint)}" to \`sandbox.setupHosts\` in config.yaml.`,
  });

  // Anyone may own a name below a wildcard, so only a name in full may lead to a local address.
  const isNamed =
    isIn(registries.map((registry) => authorityOf(endpointOf(registry)))) ||
    isIn(setupHosts.filter((pattern) => !pattern.startsWith('*')));
  // This comes before the look-up, which would itself carry the name out.
  if (policy.tree === 'changed' && !isNamed && !isIn([...setupHosts, ...policy.hosts])) {
    return refuse("it is not a configured registry, and the base commit's setup did not use it");
  }

  const proxy = upstreamFor(url, upstream);
  const addresses = await resolve(bareHost(endpoint)).catch((error: unknown) => {
    // Behind a proxy, often only the proxy can resolve outside names.
    if (proxy) return [];
    throw error;
  });
  const reason = isNamed ? undefined : addresses.map(({ address }) => whyForbidden(address)).find(Boolean);
  return reason ? refuse(`it leads to ${reason}`) : { endpoint, addresses, proxy };
}
