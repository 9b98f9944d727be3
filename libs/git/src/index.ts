export { writeBundle } from './bundle';
export { Commits, type CommitsOptions } from './commits';
export type { Restoration } from './compose';
export { UNKNOWN_ENCODING } from './decoded-patch';
export { readDiff } from './diff';
export type { Diff, DiffFile } from './diff-file';
export {
  BOM,
  decode,
  encode,
  hasBom,
  isKnownEncoding,
  isText,
  NUL_SIGN,
  SAMPLE_BYTES,
  wideEncodingOf,
} from './encoding';
export { Git, GitError, joinNul, NO_SETTINGS, splitNul } from './git';
export { createGitDirectory } from './git-directory';
export { type HistoryQuery, readHistory } from './history';
export { withAlternates, parentOptions, type Revision, textOf } from './mirror';
export { type Remote, withRemote } from './remote-branches';
export { createBranch } from './repository/create-branch';
export { cloneError, gitWithRemote, isUrl, type Login, withoutLogin } from './repository/remote';
export { openRepository, type Repository } from './repository/repository';
export { RepositoryError } from './repository/repository-error';
export {
  changedPaths,
  compareTrees,
  filesOf,
  FOLDER_MODE,
  isFile,
  LINK_MODE,
  listTree,
  parseTree,
  prefixesOf,
  setEntries,
  type Tree,
  type TreeChanges,
  type TreeEntry,
} from './tree';
