import type { ExecutorAdapter } from '../adapter';
import { API_KEY, findCodex } from './installation';

/** Codex on the host, with its model calls going through Andon's gateway. */
export const codex: ExecutorAdapter = {
  name: 'codex',
  settings: ['models'],
  defaults: { models: { 'auto-fast': 'gpt-6-luna', 'auto-standard': 'gpt-6.1-sol', 'auto-best': 'gpt-6-astra' } },
  credentials: [API_KEY],
  variables: /^(OPENAI_.*|CODEX_HOME)$/,
  async check({ env }) {
    const found = await findCodex(env);
    return found.ok ? { ok: true, using: found.apiKey ? 'key' : 'login' } : { ...found, hint: 'Or sign in to Codex.' };
  },
  load: () => import('./executor'),
};
