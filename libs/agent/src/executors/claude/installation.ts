import { environmentForCli } from '../../cli/environment';
import { askProgram, type Login } from '../../cli/program';
import { oneLine } from '../../one-line';
import type { Access } from '../../service-error';

export const NO_CLAUDE =
  'The claude command is not on PATH. Run "npm install -g @anthropic-ai/claude-code" and "claude auth login".';
export const SIGN_IN_REMEDY = 'Run "claude auth login".';
export const ACCESS: Access = { loginRemedy: SIGN_IN_REMEDY, urlSetting: 'ANTHROPIC_BASE_URL' };

/** The first with --restricted, the newest of the flags that Andon passes. */
const OLDEST_VERSION = '2.1.248';

export const environmentForClaude = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => ({
  ...environmentForCli(env, ['CLAUDE_CONFIG_DIR', 'CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_BASE_URL']),
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
});

/** Says so if the release is too old. One that names no version is left to show what it can do. */
export async function tooOld(
  program: string,
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { stdout } = await askProgram(program, ['--version'], environmentForClaude(env), signal);
  const version = /^\d+\.\d+\.\d+/m.exec(stdout)?.[0];
  if (!version || version.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) >= 0) return undefined;
  return `Claude Code ${version} is too old: Andon needs ${OLDEST_VERSION} or later. Run "claude update".`;
}

/** Asks under the conditions of a real call: with no API key, and with the user's settings ignored. */
export async function loginOf(program: string, env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<Login> {
  // Without HOME the CLI would look up the account's folder, which the caller did not offer.
  if (!env.HOME) return { state: 'signed_out' };
  const args = ['--restricted', 'auth', 'status'];
  const { stdout, stderr, error } = await askProgram(program, args, environmentForClaude(env), signal);
  const loggedIn = /"loggedIn":\s*(true|false)/.exec(stdout)?.[1];
  if (loggedIn) return { state: loggedIn === 'true' ? 'signed_in' : 'signed_out' };
  return { state: 'unknown', detail: oneLine(stderr || error?.message || 'it printed no status', 200) };
}
