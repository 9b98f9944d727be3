import { delimiter } from 'node:path';
import { ASKING } from '../../reports/runner';

const shim = `${process.env[ASKING]}/shims/node`;
const withoutFolders = (path: string, prefix: string): string[] =>
  path.split(delimiter).filter((folder) => !folder.startsWith(prefix));

/** The shim took itself off the PATH, and a script that this process starts will need it. */
export const withShim = (path: string): string => [shim, ...withoutFolders(path, shim)].join(delimiter);

export const isAsking = (): boolean => Boolean(process.env[ASKING]);

/** Gives tests the variables that they would have had without Andon. Returns what undoes that. */
export function stopAsking(): () => void {
  const { env } = process;
  if (!isAsking()) return () => undefined;
  const before = [ASKING, 'PATH', 'NODE_OPTIONS'].flatMap((name) => (name in env ? [[name, env[name]]] : []));
  if (env.PATH) env.PATH = withoutFolders(env.PATH, `${env[ASKING]}/`).join(delimiter);
  const options = env.NODE_OPTIONS?.replace(`--require=${__filename}`, '').trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  delete env[ASKING];
  return () => void Object.assign(process.env, Object.fromEntries(before));
}
