import type { Home } from '@andon/home';
import { CREDENTIALS_KEY } from '@andon/protocol';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** Only the API can tell which credentials are stored. Without a key there are none that it could read. */
export const mayHaveStoredCredentials = (home: Home, env: NodeJS.ProcessEnv): boolean =>
  Boolean(env[CREDENTIALS_KEY.variable]?.trim()) || existsSync(join(home.root, CREDENTIALS_KEY.file));
