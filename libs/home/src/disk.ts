import { existsSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const MB = 2 ** 20;

export interface DiskSpace {
  bytes: number;
  inodes: number;
}

/** With less, the next write may fail. */
export const SPACE_TO_WRITE: DiskSpace = { bytes: MB, inodes: 16 };
/** With less, no run or step begins, which leaves the database what it needs to record those under way. */
export const SPACE_TO_START: DiskSpace = { bytes: 16 * MB, inodes: 256 };

/** The C library's words, which programs pass on, git's own and Node's. */
export const FULL_DISK_WORDS = /No space left on device|Disk quota exceeded|Out of diskspace|\bENOSPC\b|\bEDQUOT\b/i;
/** PostgreSQL's is 53100. Node 20 has no name for the quota's error, and gives its number. */
const FULL_DISK_CODES: unknown[] = ['ENOSPC', 'EDQUOT', '53100', 'Unknown system error -122'];

export class DiskFullError extends Error {
  override name = 'DiskFullError';

  constructor(folder: string, detail: string) {
    super(`The disk is full (${detail}). Free some space on the disk that holds ${folder}.`);
  }
}

/** Whether a write failed for want of space, inodes or quota. Other programs and services can only say so in words. */
export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Object)) return false;
  const { code, message, cause } = error as NodeJS.ErrnoException;
  const says = FULL_DISK_CODES.includes(code) || FULL_DISK_WORDS.test(message);
  return error instanceof DiskFullError || says || isDiskFull(cause);
}

const nearest = (folder: string): string => (existsSync(folder) ? folder : nearest(dirname(folder)));

/** What this user may still take, where `folder` is or will be. Some file systems count no inodes, or no blocks. */
export function freeSpace(folder: string): DiskSpace {
  const { blocks, bavail, bfree, bsize, files, ffree } = statfsSync(nearest(folder));
  const free = process.geteuid?.() === 0 ? bfree : bavail;
  return { bytes: blocks > 0 ? free * bsize : Infinity, inodes: files > 0 ? ffree : Infinity };
}

/** Gives the error to throw or to show, unless the disk of `folder` has that much room. */
export function diskShortage(folder: string, needed: DiskSpace, room = freeSpace(folder)): DiskFullError | undefined {
  if (room.bytes < needed.bytes) {
    return new DiskFullError(folder, `${Math.floor(room.bytes / MB)} MB free, ${Math.ceil(needed.bytes / MB)} needed`);
  }
  return room.inodes < needed.inodes
    ? new DiskFullError(folder, `${room.inodes} inodes free, ${needed.inodes} needed`)
    : undefined;
}

/** As `diskShortage`, and tries a write too, since only that shows a user's quota. */
export function diskOrQuotaShortage(folder: string, needed: DiskSpace): DiskFullError | undefined {
  const shortage = diskShortage(folder, needed);
  if (shortage) return shortage;
  const probe = join(nearest(folder), `.andon-room-${process.pid}`);
  try {
    writeFileSync(probe, Buffer.alloc(64 * 1024));
    return undefined;
  } catch (error) {
    return isDiskFull(error) ? new DiskFullError(folder, "this user's quota is used up") : undefined;
  } finally {
    if (existsSync(probe)) rmSync(probe);
  }
}

export function requireSpace(folder: string, needed: DiskSpace): void {
  const shortage = diskOrQuotaShortage(folder, needed);
  if (shortage) throw shortage;
}
