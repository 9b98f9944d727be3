import type { ForgeRepository } from '@andon/run';

export interface Author {
  /** Null for a deleted account. */
  login: string | null;
  isBot: boolean;
}

export interface Issue extends Author {
  number: number;
  /** Its name in GitHub's GraphQL API. */
  nodeId?: string;
  title: string;
  body: string;
  url: string;
  createdAt: string;
  /** An edit moves it, and so does a comment, a label or an assignment. */
  updatedAt: string;
  isOpen: boolean;
  isPullRequest: boolean;
  labels: string[];
}

/** Something that someone did. Forges give its time to the second. */
export interface Action extends Author {
  createdAt: string;
}

/** `other` is any other change made on the issue's page: an assignee, a milestone, a label taken off. */
export interface IssueEvent extends Action {
  id: number;
  kind: 'label' | 'rename' | 'other';
  label?: string;
}

/** `unknown` where the forge does not say. */
export type LastEdit = Action | 'none' | 'unknown';

export interface Comment extends Author {
  id: number;
  nodeId?: string;
  body: string;
  url: string;
  createdAt: string;
}

export interface InlineComment extends Comment {
  path: string;
  line: number | null;
}

export interface Review extends Comment {
  state: 'approved' | 'changes_requested' | 'commented' | 'dismissed';
}

export interface Pull {
  number: number;
  url: string;
  body: string;
  head: string;
  baseBranch: string;
  state: 'open' | 'closed' | 'merged';
  endedAt: string | null;
  mergedBy: string | null;
  /** False only when the forge says so. It may not have worked it out yet. */
  mergeable: boolean;
}

export type NewPull = { branch: string; baseBranch: string; title: string; body: string };

export interface FailedCheck {
  name: string;
  url?: string;
  log: string;
}

export interface RepositoryInfo {
  defaultBranch: string;
  isPublic: boolean;
  cloneUrl: string;
  webUrl: string;
}

/** One repository on a forge. Nothing here merges, and nothing is sent twice by itself. A failure is a `ForgeError`. */
export interface Forge {
  readonly repository: ForgeRepository;
  info(): Promise<RepositoryInfo>;
  /** The login that Andon's own comments appear under. */
  self(): Promise<string>;
  canWrite(login: string): Promise<boolean>;
  /** Whether the forge's rules keep Andon from pushing to this branch, which need not exist. */
  isProtected(branch: string): Promise<boolean>;
  /** Git settings with a fresh token. Empty for a URL on any other host. */
  gitLogin(url: string): Promise<Record<string, string>>;
  fileUrl(commit: string, path: string): Promise<string>;

  issue(number: number): Promise<Issue>;
  /** Open issues, without pull requests. */
  issues(filter: { author?: string; since?: Date }): Promise<Issue[]>;
  openIssue(title: string, body: string): Promise<Issue>;
  /** Oldest first. */
  events(number: number): Promise<IssueEvent[]>;
  /** Each time the label was put on, oldest first. */
  labellings(number: number, label: string): Promise<IssueEvent[]>;
  /** Of a body on this issue or pull request. */
  lastEdit(number: number, text: Issue | Comment): Promise<LastEdit>;
  comments(number: number): Promise<Comment[]>;
  commentsSince(time: Date): Promise<{ number: number; body: string }[]>;
  addComment(number: number, body: string): Promise<Comment>;
  editComment(id: number, body: string): Promise<void>;

  pull(number: number): Promise<Pull>;
  /** The newest pull request from this branch, in any state. */
  findPull(branch: string): Promise<Pull | undefined>;
  openPull(request: NewPull): Promise<Pull>;
  editPull(number: number, body: string): Promise<void>;
  /** Submitted reviews, oldest first. */
  reviews(number: number): Promise<Review[]>;
  inlineComments(number: number): Promise<InlineComment[]>;
  /** Waits for checks that still run, so that one repair learns of all failures, but not for ever. */
  failedChecks(commit: string): Promise<FailedCheck[]>;
}
