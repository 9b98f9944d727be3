import { findProgram } from '../../cli/program';
import { apiKeyOf, type Availability, type ExecutorAdapter } from '../adapter';
import { API_KEY } from '../anthropic/api-key';
import { loginOf, NO_CLAUDE, SIGN_IN_REMEDY, tooOld } from './installation';

function unavailable(hint: string, lacksKey?: boolean): Availability {
  return {
    ok: false,
    message: `${hint} Or export ${API_KEY} and set "executor: anthropic" in config.yaml.`,
    hint,
    lacksKey,
  };
}

/** Claude Code on the host, with the role's tools and none of its own. */
export const claude: ExecutorAdapter = {
  name: 'claude',
  settings: [],
  credentials: [API_KEY],
  variables: /^(ANTHROPIC_.*|CLAUDE_CODE_OAUTH_TOKEN|CLAUDE_CONFIG_DIR)$/,
  equivalent: 'anthropic',
  async check({ env }) {
    const program = await findProgram('claude', env);
    if (!program) return unavailable(NO_CLAUDE);
    const [outdated, login] = await Promise.all([tooOld(program, env), loginOf(program, env)]);
    if (outdated) return unavailable(outdated);
    if (login.state === 'unknown')
      return unavailable(`${program} did not report its login (${login.detail}). Update or reinstall Claude Code.`);
    if (login.state === 'signed_in') return { ok: true, using: 'login' };
    return apiKeyOf(env, API_KEY)
      ? { ok: true, using: 'key' }
      : unavailable(`Claude Code is not signed in. ${SIGN_IN_REMEDY}`, true);
  },
  load: () => import('./executor'),
};
