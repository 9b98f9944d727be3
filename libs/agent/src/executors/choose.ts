import type { Config } from '@andon/settings';
import { apiKeyOf, NO_API_KEY } from '../api-key';
import { findClaude, INSTALL_REMEDY, loginOf, NO_CLAUDE, SIGN_IN_REMEDY, tooOld } from './claude/installation';
import { CODEX_LOGIN_REMEDY, codexLogin, findCodex, NO_CODEX, noLoginReport } from './codex/installation';
import { findCommand } from './command/availability';

export { cannotEnforce } from './command/definition';
export { modelFor } from '../models';
export * from './assign';

/** `lacksKey` says that an API key would be enough. */
export type Choice = { ok: true; name: string } | { ok: false; message: string; lacksKey?: boolean };

/** Whether a CLI could run, and on what. */
type Standing = { on: 'login' | 'key' } | { on?: undefined; lack: string; lacksKey?: boolean };

async function claudeStanding(env: NodeJS.ProcessEnv): Promise<Standing> {
  const program = await findClaude(env);
  if (!program) return { lack: `${NO_CLAUDE} ${INSTALL_REMEDY}` };
  const [outdated, login] = await Promise.all([tooOld(program, env), loginOf(program, env)]);
  if (outdated) return { lack: outdated };
  if (login.state === 'signed_in') return { on: 'login' };
  if (login.state === 'unknown')
    return { lack: `${program} did not report its login (${login.detail}). Update or reinstall Claude Code.` };
  return apiKeyOf(env) ? { on: 'key' } : { lack: `Claude Code is not signed in. ${SIGN_IN_REMEDY}`, lacksKey: true };
}

async function codexStanding(env: NodeJS.ProcessEnv): Promise<Standing> {
  const program = await findCodex(env);
  if (!program) return { lack: NO_CODEX };
  const login = await codexLogin(program, env);
  if (login.state === 'signed_in') return { on: 'login' };
  if (login.state === 'unknown') return { lack: noLoginReport(program, login.detail) };
  return apiKeyOf(env, 'OPENAI_API_KEY')
    ? { on: 'key' }
    : { lack: `Codex is not signed in. ${CODEX_LOGIN_REMEDY}`, lacksKey: true };
}

/** A CLI that is signed in, else whichever has its key. */
async function chooseAny(env: NodeJS.ProcessEnv, executors: Config['executors']): Promise<Choice> {
  const claude = await claudeStanding(env);
  if (claude.on === 'login') return { ok: true, name: 'claude' };
  const codex = await codexStanding(env);
  if (codex.on === 'login') return { ok: true, name: 'codex' };
  if (apiKeyOf(env)) return { ok: true, name: 'anthropic' };
  if (codex.on) return { ok: true, name: 'codex' };
  if ('key' in (await findCommand('grok', executors, env))) return { ok: true, name: 'grok' };
  const message =
    `There are no model credentials: ANTHROPIC_API_KEY is not set. ${claude.on ? '' : claude.lack} Or sign in to Codex. ` +
    'Or export ANTHROPIC_API_KEY, or store it with `andon credentials set ANTHROPIC_API_KEY`.';
  return { ok: false, message, lacksKey: true };
}

/** Free: it calls no model, so it cannot tell whether the credentials will be accepted. */
export async function chooseExecutor(
  name: string,
  env: NodeJS.ProcessEnv,
  { executors = {} }: Partial<Pick<Config, 'executors'>> = {},
): Promise<Choice> {
  if (name === 'auto') return chooseAny(env, executors);
  if (name === 'anthropic')
    return apiKeyOf(env) ? { ok: true, name } : { ok: false, message: NO_API_KEY, lacksKey: true };
  if (name === 'claude' || name === 'codex') {
    const standing = await (name === 'claude' ? claudeStanding(env) : codexStanding(env));
    const other = name === 'claude' ? ' Or export ANTHROPIC_API_KEY and set "executor: anthropic" in config.yaml.' : '';
    return standing.on
      ? { ok: true, name }
      : { ok: false, message: standing.lack + other, lacksKey: standing.lacksKey };
  }
  const found = await findCommand(name, executors, env);
  return 'message' in found ? { ok: false, ...found } : { ok: true, name };
}
