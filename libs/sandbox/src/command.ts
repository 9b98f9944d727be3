import type { Readable, Writable } from 'node:stream';
import type { Limit } from './limits/limit';
import type { Mount } from './mount';

export interface Command {
  argv: readonly string[];
  stdin?: string;
  /** Relative to the workspace. */
  cwd?: string;
  timeoutMs: number;
  /** Per stream. The start and the end of longer output are kept. */
  maxOutputBytes?: number;
  signal?: AbortSignal;
  /** The project's services run beside this command, and end with it. */
  withServices?: boolean;
  /** What this command alone finds beside the workspace. */
  mounts?: readonly Mount[];
  /** For a command that is talked to as it runs. It takes the place of `stdin` and of the result's `stdout`. */
  attach?(input: Writable, output: Readable): void;
}

export interface CommandResult {
  /** Never 0 after a timeout, a signal or an abort. */
  exitCode: number;
  stdout: string;
  stderr: string;
  omittedBytes: number;
  timedOut: boolean;
  /** The limit that ended the command. `stderr` then names it, and the setting that raises it. */
  limit?: Limit;
  durationMs: number;
}

/** The sandbox itself could not be started, so nothing is known about the command. */
export class SandboxUnavailableError extends Error {}
