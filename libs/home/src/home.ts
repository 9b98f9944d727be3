import envPaths from 'env-paths';
import { join, resolve } from 'node:path';

export interface Home {
  root: string;
  configFile: string;
  /** Mirrors, checkouts and dependencies. Safe to delete while no step runs. */
  cache: string;
}

export function homeOf(env: NodeJS.ProcessEnv): Home {
  const root = resolve(env.ANDON_HOME || envPaths('andon', { suffix: '' }).data);
  return { root, configFile: join(root, 'config.yaml'), cache: join(root, 'cache') };
}
