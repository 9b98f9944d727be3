import { apiKeyOf, NO_API_KEY } from './api-key';
import { findClaude, INSTALL_REMEDY, loginOf, NO_CLAUDE, SIGN_IN_REMEDY } from './claude/installation';
import type { ExecutorName } from './executor';

export type Choice = { ok: true; name: ExecutorName } | { ok: false; message: string };

/** Free: it calls no model, so it cannot tell whether the credentials will be accepted. */
export async function chooseExecutor(setting: 'auto' | ExecutorName, env: NodeJS.ProcessEnv): Promise<Choice> {
  const hasKey = apiKeyOf(env) !== undefined;
  if (setting === 'anthropic') return hasKey ? { ok: true, name: 'anthropic' } : { ok: false, message: NO_API_KEY };

  const program = await findClaude(env);
  const login = program === undefined ? undefined : await loginOf(program, env);
  if (login?.state === 'signed_in') return { ok: true, name: 'claude' };
  if (hasKey && setting === 'auto') return { ok: true, name: 'anthropic' };
  if (hasKey && login?.state === 'signed_out') return { ok: true, name: 'claude' };

  const [cause, remedy] = !login
    ? [NO_CLAUDE, INSTALL_REMEDY]
    : login.state === 'signed_out'
      ? ['Claude Code is not signed in.', SIGN_IN_REMEDY]
      : [`${program} did not report its login (${login.detail}).`, 'Update or reinstall Claude Code.'];
  const message =
    setting === 'auto'
      ? `There are no model credentials: ANTHROPIC_API_KEY is not set. ${cause} ${remedy} Or export ANTHROPIC_API_KEY.`
      : `${cause} ${remedy} Or export ANTHROPIC_API_KEY and set "executor: anthropic" in config.yaml.`;
  return { ok: false, message };
}
