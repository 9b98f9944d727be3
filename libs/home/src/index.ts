export {
  DiskFullError,
  diskOrQuotaShortage,
  diskShortage,
  type DiskSpace,
  freeSpace,
  FULL_DISK_WORDS,
  isDiskFull,
  requireSpace,
  SPACE_TO_START,
  SPACE_TO_WRITE,
} from './disk';
export { replaceFile, withTemporaryFolder } from './files';
export { type Home, homeOf } from './home';
export { type Lock, takeLock, tryLock } from './lock';
export { packageRoot, version } from './package-root';
export { asRefusal, codeOf, EXIT, messageOf, Refusal } from './refusal';
export { readTextFile } from './text-file';
export { waitForSpace } from './wait-for-space';
