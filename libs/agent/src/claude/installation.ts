import { execFile } from 'node:child_process';
import { findProgram, STATUS_TIMEOUT_MS, type Login } from '../cli/program';
import { oneLine } from '../one-line';
import { environmentForClaude } from './environment';

export const NO_CLAUDE = 'The claude command is not on PATH.';
export const INSTALL_REMEDY = 'Run "npm install -g @anthropic-ai/claude-code" and "claude auth login".';
export const SIGN_IN_REMEDY = 'Run "claude auth login".';

export const findClaude = (env: NodeJS.ProcessEnv): Promise<string | undefined> => findProgram('claude', env);

/** Asks under the conditions of a real call: with no API key, and with the user's settings ignored. */
export function loginOf(program: string, env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<Login> {
  // Without HOME the CLI would look up the account's folder, which the caller did not offer.
  if (!env.HOME) return Promise.resolve({ state: 'signed_out' });
  return new Promise((resolve) => {
    const limits = { timeout: STATUS_TIMEOUT_MS, killSignal: 'SIGKILL', signal } as const;
    const options = { env: environmentForClaude(env), cwd: '/', ...limits };
    const child = execFile(program, ['--restricted', 'auth', 'status'], options, (error, stdout, stderr) => {
      const loggedIn = /"loggedIn":\s*(true|false)/.exec(stdout)?.[1];
      if (loggedIn) resolve({ state: loggedIn === 'true' ? 'signed_in' : 'signed_out' });
      else resolve({ state: 'unknown', detail: oneLine(stderr || error?.message || 'it printed no status', 200) });
    });
    child.stdin?.destroy();
  });
}
