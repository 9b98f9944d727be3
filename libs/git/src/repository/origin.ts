import type { Git } from '../git';

/** A repository on this machine that holds the base commit. */
export interface Origin {
  git: Git;
  location: string;
  local: boolean;
  /** Whether `location` is a folder with checked-out files. */
  checkedOut: boolean;
  baseCommit: string;
  /** Of a remote. */
  defaultBranch?: string;
  hasUncommittedWork: boolean;
  branchNamedAndon: boolean;
}
