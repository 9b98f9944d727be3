import type { Home } from '@andon/home';
import { randomBytes } from 'node:crypto';
import { fileOf, readIfPresent, writePrivate } from './files';

export const readToken = (home: Home): string => readIfPresent(fileOf(home, 'token'))?.trim() ?? '';

/** Call it under the change lock, so that a home gets one token. */
export function ensureToken(home: Home): string {
  const token = readToken(home) || randomBytes(32).toString('base64url');
  writePrivate(fileOf(home, 'token'), `${token}\n`);
  return token;
}
