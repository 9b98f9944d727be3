import { replaceFile } from '@andon/home';
import getPort from 'get-port';
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';

const FILE = 'access.json';

const accessSchema = z.object({ port: z.int().min(1).max(65_535), password: z.string().regex(/^[0-9a-f]{48}$/) });

/** Kept between starts, so that a client in another process can reconnect to a restarted server. */
export type Access = z.infer<typeof accessSchema>;

export const loopback = '127.0.0.1';
export const user = 'andon';

export function freePort(): Promise<number> {
  return getPort({ host: loopback });
}

export async function newAccess(): Promise<Access> {
  return { port: await freePort(), password: randomBytes(24).toString('hex') };
}

/** Undefined if the file is missing or damaged: the caller can always make new credentials. */
export async function readAccess(folder: string): Promise<Access | undefined> {
  try {
    return accessSchema.parse(JSON.parse(await readFile(join(folder, FILE), 'utf8')));
  } catch {
    return undefined;
  }
}

export function writeAccess(folder: string, access: Access): Promise<void> {
  return replaceFile(join(folder, FILE), JSON.stringify(access), 0o600);
}
