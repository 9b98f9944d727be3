import { delimiter, isAbsolute } from 'node:path';
import which from 'which';

export const STATUS_TIMEOUT_MS = 20_000;

export type Login = { state: 'signed_in' } | { state: 'signed_out' } | { state: 'unknown'; detail: string };

/** Only absolute folders of the given PATH count: a relative one would let a repository supply the program. */
export async function findProgram(name: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const path = isAbsolute(name) ? '/' : (env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter);
  if (!path || (name.includes('/') && !isAbsolute(name))) return undefined;
  return (await which(name, { path, nothrow: true })) ?? undefined;
}
