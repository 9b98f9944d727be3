import type { Host } from '@andon/ecosystems';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SandboxUnavailableError } from './command';

/** What the ecosystems may read of the host. */
export function hostFiles(env: NodeJS.ProcessEnv): Host {
  const home = resolve(env.HOME || homedir());
  const config = env.XDG_CONFIG_HOME || join(home, '.config');
  return { env, home, config, exists: existsSync, list: readdirSync, readSettings };
}

const readSettings: Host['readSettings'] = (files, parse) =>
  files.reduce((settings, file) => {
    if (!file || !existsSync(file)) return settings;
    try {
      return { ...settings, ...parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, '')) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EACCES') return settings;
      // A parser's message quotes the file, which may hold a token.
      throw new SandboxUnavailableError(`Andon reads registry addresses from ${file}, which is not valid. Fix it.`);
    }
  }, {});
