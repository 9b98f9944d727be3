import type { Git } from '@andon/git';

/** What something that adds to a pull request may do there. */
export interface PullRequestPlace {
  number: number;
  isPublic: boolean;
  publicUrl: string | undefined;
  /** Writes the one comment with this key, or updates it. */
  comment(key: string, body: string): Promise<unknown>;
  fileUrl(commit: string, path: string): Promise<string>;
  /** A scratch repository with the remote `origin`, and a token that is fresh now. It has no identity of its own. */
  git(): Promise<Git>;
}
