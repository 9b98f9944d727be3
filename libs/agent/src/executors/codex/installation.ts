import { environmentForCli } from '../../cli/environment';
import { askProgram, findProgram, type Login } from '../../cli/program';
import { oneLine } from '../../one-line';

export const NO_CODEX = 'The codex command is not on PATH. Run "npm install -g @openai/codex" and "codex login".';
export const CODEX_LOGIN_REMEDY = 'Run "codex login", or set OPENAI_API_KEY.';

export const noLoginReport = (program: string, detail: string): string =>
  `${program} did not report its login (${detail}). Update or reinstall Codex.`;

export const findCodex = (env: NodeJS.ProcessEnv): Promise<string | undefined> => findProgram('codex', env);

export const environmentForCodex = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  environmentForCli(env, ['CODEX_HOME']);

async function ask(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<{ ok: boolean; said: string }> {
  const { error, stdout, stderr } = await askProgram(program, args, env);
  return { ok: !error, said: stdout + stderr || (error?.message ?? '') };
}

export async function codexLogin(program: string, env: NodeJS.ProcessEnv): Promise<Login> {
  // Without either, the CLI would look up the account's folder, which the caller did not offer.
  if (!env.HOME && !env.CODEX_HOME) return { state: 'signed_out' };
  const { ok, said } = await ask(program, ['login', 'status'], environmentForCodex(env));
  if (/not logged in/i.test(said)) return { state: 'signed_out' };
  return ok ? { state: 'signed_in' } : { state: 'unknown', detail: oneLine(said, 200) };
}

/** Codex refuses to turn off a feature that its release does not have. */
export async function featuresOf(program: string, env: NodeJS.ProcessEnv): Promise<Set<string>> {
  const { said } = await ask(program, ['features', 'list'], env);
  return new Set(said.match(/^\w+/gm));
}
