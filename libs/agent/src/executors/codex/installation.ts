import { environmentForCli } from '../../cli/environment';
import { askProgram, findProgram, type Login } from '../../cli/program';
import { oneLine } from '../../one-line';
import { apiKeyOf, type Unavailable } from '../adapter';

export const API_KEY = 'OPENAI_API_KEY';
export const CODEX_LOGIN_REMEDY = `Run "codex login", or set ${API_KEY}.`;

export const environmentForCodex = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  environmentForCli(env, ['CODEX_HOME']);

async function loginOf(program: string, env: NodeJS.ProcessEnv): Promise<Login> {
  // Without either, the CLI would look up the account's folder, which the caller did not offer.
  if (!env.HOME && !env.CODEX_HOME) return { state: 'signed_out' };
  const { error, stdout, stderr } = await askProgram(program, ['login', 'status'], environmentForCodex(env));
  const output = stdout + stderr || (error?.message ?? '');
  if (/not logged in/i.test(output)) return { state: 'signed_out' };
  return error ? { state: 'unknown', detail: oneLine(output, 200) } : { state: 'signed_in' };
}

/** The program, with the key if it has no login. A login comes first, so that a subscription is what gets billed. */
export async function findCodex(
  env: NodeJS.ProcessEnv,
): Promise<{ ok: true; program: string; apiKey?: string } | Unavailable> {
  const program = await findProgram('codex', env);
  const missing = 'The codex command is not on PATH. Run "npm install -g @openai/codex" and "codex login".';
  if (!program) return { ok: false, message: missing };
  const login = await loginOf(program, env);
  if (login.state === 'unknown')
    return { ok: false, message: `${program} did not report its login (${login.detail}). Update or reinstall Codex.` };
  if (login.state === 'signed_in') return { ok: true, program };
  const apiKey = apiKeyOf(env, API_KEY);
  return apiKey
    ? { ok: true, program, apiKey }
    : { ok: false, message: `Codex is not signed in. ${CODEX_LOGIN_REMEDY}`, lacksKey: true };
}

/** Codex refuses to turn off a feature that its release does not have. */
export async function featuresOf(program: string, env: NodeJS.ProcessEnv): Promise<Set<string>> {
  const { stdout, stderr } = await askProgram(program, ['features', 'list'], env);
  return new Set((stdout + stderr).match(/^\w+/gm));
}
