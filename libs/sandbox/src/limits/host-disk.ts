import {
  DiskFullError,
  FULL_DISK_WORDS,
  diskShortage,
  diskOrQuotaShortage,
  SPACE_TO_START,
  SPACE_TO_WRITE,
  freeSpace,
  waitForSpace,
  type DiskSpace,
} from '@andon/home';
import { dirname } from 'node:path';
import type { Command, CommandResult } from '../command';
import { writtenFolders, type Mount } from '../mount';
import { MB } from './limit';

const WAIT_MS = 10 * 60_000;
const LOOK_MS = 25;
/** About what a program can write, and remove again, between two looks. */
const UNSEEN_BYTES = 256 * MB;

/**
 * Runs a command once the host's disk has room, and throws if it ran out meanwhile, since the command's result then
 * says nothing of the project. Its output alone is not believed: a test may well print that a disk is full.
 */
export async function withDiskSpace(
  mounts: readonly Mount[],
  { signal }: Command,
  run: () => Promise<CommandResult>,
): Promise<CommandResult> {
  const [folder] = writtenFolders(mounts).map(dirname);
  if (!folder) return run();
  if (diskShortage(folder, SPACE_TO_WRITE)) {
    const lack = await waitForSpace(folder, SPACE_TO_START, { timeoutMs: WAIT_MS, signal });
    if (lack) throw lack;
  }

  const before = freeSpace(folder);
  const least: DiskSpace = { ...before };
  const look = (): void => {
    const { bytes, inodes } = freeSpace(folder);
    Object.assign(least, { bytes: Math.min(bytes, least.bytes), inodes: Math.min(inodes, least.inodes) });
  };
  const looking = setInterval(look, LOOK_MS);
  const result = await run().finally(() => clearInterval(looking));
  look();

  const lack = diskShortage(folder, SPACE_TO_WRITE, least);
  if (lack) throw lack;
  if (result.exitCode === 0 || !FULL_DISK_WORDS.test(result.stdout + result.stderr)) return result;
  const fell = least.bytes < Math.min(UNSEEN_BYTES, before.bytes / 2) || least.inodes < before.inodes / 2;
  const unseen = fell ? new DiskFullError(folder, 'a command filled it') : diskOrQuotaShortage(folder, SPACE_TO_WRITE);
  if (unseen) throw unseen;
  return result;
}
