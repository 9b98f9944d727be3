import { dispatcherOf } from '@andon/egress/dispatcher';
import type { ClientOptions } from '@anthropic-ai/sdk';
import { fetch } from 'undici';

export interface Connection {
  options: Pick<ClientOptions, 'fetch' | 'fetchOptions'>;
  close(): Promise<void>;
}

export function connectionOf(env: NodeJS.ProcessEnv): Connection {
  const dispatcher = dispatcherOf(env);
  return {
    options: { fetch, fetchOptions: { dispatcher } } as unknown as Connection['options'],
    close: () => dispatcher.destroy(),
  };
}
