import { apiKeyOf, type ExecutorAdapter } from '../adapter';
import { API_KEY, NO_API_KEY } from './api-key';

/** Andon's own loop, on Anthropic's API. */
export const anthropic: ExecutorAdapter = {
  name: 'anthropic',
  settings: [],
  credentials: [API_KEY],
  variables: /^ANTHROPIC_/,
  check: ({ env }) =>
    Promise.resolve(
      apiKeyOf(env, API_KEY) ? { ok: true, using: 'key' } : { ok: false, message: NO_API_KEY, lacksKey: true },
    ),
  load: () => import('./executor'),
};
