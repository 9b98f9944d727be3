import type { ClientOptions } from '@anthropic-ai/sdk';
import { EnvHttpProxyAgent, fetch } from 'undici';

export interface Connection {
  options: Pick<ClientOptions, 'fetch' | 'fetchOptions'>;
  close(): Promise<void>;
}

/** Node's own fetch ignores the proxy variables. A model on this machine is never reached through a proxy. */
export function connectionOf(env: NodeJS.ProcessEnv): Connection {
  const setting = (name: string): string => env[name] || env[name.toUpperCase()] || '';
  const noProxy = setting('no_proxy');
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: setting('http_proxy'),
    httpsProxy: setting('https_proxy'),
    noProxy: noProxy === '*' ? noProxy : `${noProxy},localhost,127.0.0.1,[::1]`,
  });
  return {
    options: { fetch, fetchOptions: { dispatcher } } as unknown as Connection['options'],
    close: () => dispatcher.destroy(),
  };
}
