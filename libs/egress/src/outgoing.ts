import type { Agent } from 'node:http';
import type { Dispatcher, RequestInfo, RequestInit } from 'undici';
import { exceptionsOf, upstreamFor, upstreamOf } from './upstream';

// Andon's own calls to other hosts. Node's fetch and http ignore the proxy variables, so each call is made from here.

const dispatchers = new Map<string, Dispatcher>();

/** `fetch`, by way of the proxy. Calls under the same variables share their connections. */
export function proxiedFetch(env: NodeJS.ProcessEnv): typeof fetch {
  const key = JSON.stringify(upstreamOf(env));
  return async (input, init) => {
    const { dispatcherOf, fetch } = await import('./dispatcher');
    const dispatcher = dispatchers.get(key) ?? dispatcherOf(env);
    dispatchers.set(key, dispatcher);
    return fetch(input as RequestInfo, { ...(init as RequestInit), dispatcher });
  };
}

/** For `node:http` and `node:https`. Undefined where the request goes straight to the URL. */
export async function proxyAgentFor(url: URL, env: NodeJS.ProcessEnv): Promise<Agent | undefined> {
  const proxy = upstreamFor(url, upstreamOf(env));
  if (!proxy) return undefined;
  return url.protocol === 'https:'
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy)
    : new (await import('http-proxy-agent')).HttpProxyAgent(proxy);
}

/** For a program that Andon starts. Git ignores `HTTP_PROXY` and `*.domain`, and would send loopback to the proxy. */
export function proxyVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const upstream = upstreamOf(env);
  const direct = exceptionsOf(upstream).map((entry) => entry.replace(/^\*\./, '.'));
  const no_proxy = direct.includes('*') ? '*' : [...direct, 'localhost', '127.0.0.1', '::1'].join(',');
  return Object.fromEntries(
    Object.entries({ ...upstream, no_proxy }).flatMap(([name, value]) =>
      value ? [name, name.toUpperCase()].map((spelling) => [spelling, value]) : [],
    ),
  );
}
