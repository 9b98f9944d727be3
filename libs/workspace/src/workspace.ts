import type { Diff, HistoryQuery } from '@andon/git';
import type { Change, Source } from '@andon/run';
import type { Command, CommandResult } from '@andon/sandbox';
import type { CommandEntry, ProjectFile, SandboxSettings } from '@andon/settings';

/** Everything that decides what a command finds in a workspace, apart from the change. */
export interface Environment {
  source: Source;
  /** The branch that is checked out for commands. */
  branch?: string;
  setup: CommandEntry[];
  services?: ProjectFile['services'];
  env: Record<string, string>;
  sandbox: SandboxSettings;
  /** For all setup commands together. */
  timeoutMs: number;
}

export interface SetupCommand {
  command: string;
  exitCode: number;
  durationMs: number;
  output: string;
}

export interface SetupResult {
  ok: boolean;
  cached: boolean;
  /** Those that ran. After a failure, the last one is the one that failed. */
  commands: SetupCommand[];
}

/** Gives a file of the commit that is being made. */
export type ReadCommitted = (path: string) => Promise<Buffer>;

/** What decides which lockfiles a writer may change itself. */
export interface LockfileRules {
  /** A new lockfile among the tests is their data. */
  isTest: (path: string) => boolean;
  planned: readonly string[];
  /** Why these hand edits may not be installed. */
  refuse: (handEdited: readonly string[]) => string | undefined;
}

/** The lockfiles that a writer changed itself, and that Andon does not write anew. */
export interface LockfileReview {
  /** No change of dependencies calls for these. */
  handEdited: string[];
  /** Their manifests declare other dependencies, and Andon has no lock command for them. */
  byWriter: string[];
  /** New ones that a command made in passing. The commit lacks them. */
  leftOut: string[];
}

export interface Snapshot extends Change {
  /** Files that were written, and that the commit lacks because the repository ignores them. */
  ignored: string[];
  /** Kept files that the commit holds although the repository ignores them. */
  forced: string[];
  /** Files and folders that the commit lacks because they were taken for the output of a build or a test. */
  output: string[];
  lockfiles: LockfileReview;
  /** Against the base. */
  diff: Diff;
  /** Why the lockfiles could not be made to match the manifests, with the tool's output. */
  lockFailure?: string;
}

export interface DependencyRequest {
  /** Locked packages to move to the newest release that the manifests allow. */
  upgrade?: readonly string[];
  /** Why a manifest or lockfile may not change. */
  refuseWrite?: (path: string) => string | undefined;
  signal?: AbortSignal;
}

/** Only `installed` and `setup_failed` alter the workspace. */
export type DependencyUpdate =
  | { outcome: 'unchanged' }
  | { outcome: 'refused'; reason: string }
  | { outcome: 'lock_failed'; log: string }
  | { outcome: 'installed'; lockfiles: string[] }
  | { outcome: 'setup_failed'; lockfiles: string[]; log: string };

export interface OpenRequest {
  environment: Environment;
  change?: Change;
  /**
   * Given for an agent's workspace. Without it the workspace is for verification, and whatever setup made from files
   * that the change alters is made again first.
   */
  hide?: (path: string) => boolean;
  /** Makes that again despite `hide`, so that a product which is started here is the change's and not the base's. */
  rebuilt?: boolean;
  signal: AbortSignal;
}

/** A workspace in which nothing else runs. */
export interface HeldCopy {
  exec(command: Command): Promise<CommandResult>;
  /** A host folder that no command can see. It goes with the workspace. */
  folder: string;
  /** The host folder in which every file that a command wrote to the workspace can be found. */
  written: string;
}

export interface Workspace {
  /** Each call gets a fresh sandbox, and calls run one at a time. Writes last until `close`. */
  exec(command: Command): Promise<CommandResult>;
  /** Takes one turn for a command and for reading what it wrote, which no other command can then swap for a link. */
  hold<T>(work: (copy: HeldCopy) => Promise<T>): Promise<T>;
  history(query: HistoryQuery): Promise<string>;
  /** If this file is written, that is on purpose: it is committed even among generated output, or if git ignores it. */
  keep(path: string): void;
  /** From now on, snapshots and updates of dependencies look at what was done to lockfiles. */
  watchLockfiles(rules: LockfileRules): void;
  /**
   * One commit on the base that holds the opened change and this workspace's edits. Nothing is stored if `inspect`
   * throws. Unless `lock` is false, the lockfiles of changed manifests are written anew.
   */
  snapshot(
    message: string,
    inspect?: (diff: Diff, read: ReadCommitted) => Promise<void>,
    options?: { lock?: boolean },
  ): Promise<Snapshot>;
  /** Locks the manifests as they are now, and puts the edits so far over a setup that has their dependencies. */
  updateDependencies(request?: DependencyRequest): Promise<DependencyUpdate>;
  close(): Promise<void>;
}

export class SetupFailedError extends Error {
  constructor(
    readonly result: SetupResult,
    message = `The setup command \`${result.commands.at(-1)?.command}\` failed.`,
  ) {
    super(message);
  }
}

/** Setup works on the base and fails on the change. That is a failed verification, not a fault of the project. */
export class ChangeBreaksSetupError extends SetupFailedError {}
