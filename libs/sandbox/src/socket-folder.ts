import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A socket's whole path may have 107 bytes. */
const MAX_PARENT_BYTES = 70;

/** A new private folder with a path that is short enough for a socket. */
export const socketFolder = (prefix: string): Promise<string> =>
  mkdtemp(join(Buffer.byteLength(tmpdir()) > MAX_PARENT_BYTES ? '/tmp' : tmpdir(), prefix));
