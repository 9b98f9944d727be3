import { execFile } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import which from 'which';

const STATUS_TIMEOUT_MS = 20_000;

export type Login = { state: 'signed_in' | 'signed_out' } | { state: 'unknown'; detail: string };

/** Only absolute folders of the given PATH count: a relative one would let a repository supply the program. */
export async function findProgram(name: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const path = isAbsolute(name) ? '/' : (env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter);
  if (!path || (name.includes('/') && !isAbsolute(name))) return undefined;
  return (await which(name, { path, nothrow: true })) ?? undefined;
}

export interface ProgramOutput {
  error: Error | null;
  stdout: string;
  stderr: string;
}

/** For a quick question, such as a CLI's version or login. */
export function askProgram(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<ProgramOutput> {
  return new Promise((resolve) => {
    const options = { env, cwd: '/', timeout: STATUS_TIMEOUT_MS, killSignal: 'SIGKILL', signal } as const;
    execFile(program, args, options, (error, stdout, stderr) => resolve({ error, stdout, stderr })).stdin?.destroy();
  });
}
