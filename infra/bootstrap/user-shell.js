import { delimiter } from 'node:path';

const npmVariable = /^(npm_(package|lifecycle)_.*|npm_command|npm_config_local_prefix|INIT_CWD)$/;

/**
 * Undoes what npm does to a script's folder and environment. Left on PATH, the checkout's own development tools
 * would stand in for the user's: its `claude`, for one.
 */
export function restoreUserShell(env) {
  if (!env.npm_lifecycle_event) return;
  process.chdir(env.INIT_CWD);
  env.PWD = env.INIT_CWD;

  // npm puts its folders first, and node-gyp's is the last of them.
  const folders = env.PATH.split(delimiter);
  env.PATH = folders.slice(folders.findIndex((folder) => folder.endsWith('node-gyp-bin')) + 1).join(delimiter);
  for (const name of Object.keys(env).filter((key) => npmVariable.test(key))) delete env[name];
}
