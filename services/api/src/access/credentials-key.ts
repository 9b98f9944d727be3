import { homeOf } from '@andon/home';
import { CREDENTIALS_KEY } from '@andon/protocol';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiError } from '../http/api-error';
import type { ApiOptions } from '../options';
import { randomSecret } from './bearer-secret';

const MIN_KEY_LENGTH = 32;
const { variable, file } = CREDENTIALS_KEY;
const KEY_REMEDY = `Set ${variable} to the output of \`openssl rand -hex 32\`, the same on every API replica.`;

const keyFileOf = (env: NodeJS.ProcessEnv): string => join(homeOf(env).root, file);

export function readKey(env: NodeJS.ProcessEnv): string | undefined {
  const path = keyFileOf(env);
  return env[variable]?.trim() || (existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined);
}

/** Makes the key file if there is no key yet. */
export function readOrCreateKey({ env, hostsSteps }: ApiOptions): string {
  const key = readKey(env);
  if (key !== undefined) {
    if (key.length >= MIN_KEY_LENGTH) return key;
    const place = env[variable]?.trim() ? variable : keyFileOf(env);
    throw new ApiError(409, 'no_key', `The key in ${place} has fewer than ${MIN_KEY_LENGTH} characters. ${KEY_REMEDY}`);
  }
  // A replica's disk is its own, and may not outlive it.
  if (hostsSteps === false && env.ANDON_DATABASE_URL) {
    throw new ApiError(409, 'no_key', `This API has no key to encrypt credentials with. ${KEY_REMEDY}`);
  }
  const made = randomSecret();
  writeFileSync(keyFileOf(env), `${made}\n`, { mode: 0o600, flag: 'wx', flush: true });
  return made;
}
