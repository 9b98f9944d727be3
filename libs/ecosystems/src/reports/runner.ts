import type { ReportBuilder } from './report-builder';
import type { TestCase } from './test-report';

/**
 * Set for a check's processes, to the folder that holds each runner's `files`. A runner unsets it for its tests, and no
 * hook or shim acts without it, so that a runner which a test starts is left alone.
 */
export const ASKING = 'ANDON_TESTS';

/** At least these must run. */
export interface Selection {
  /** Of every runner. One that has none of them, and no file, need run nothing, and must not fail for that. */
  tests: readonly TestCase[];
  /** From the root of the repository. All of their tests. */
  files: readonly string[];
  /** Parts of names. Where there are any, only the tests of `files` that match are wanted, or those of any file. */
  names: readonly string[];
}

/** All paths are the sandbox's. */
export interface RunnerContext {
  /** The repository. */
  root: string;
  home: string;
  /** Where the command starts, from the root. */
  cwd: string;
  /** Andon's own Node, as the project may have none, or a very old one. */
  node: string;
  /** Holds what the build makes of each ecosystem's `hooks` folder, under the ecosystem's name. */
  hooks: string;
  /** Where `RunnerRequest.files` appear, read-only. */
  folder: string;
  /** Empty and writable. `Runner.read` gets what is left there. */
  output: string;
  only?: Selection;
}

/** Every check gets this from every runner, as nobody knows what a script or a Makefile will start. */
export interface RunnerRequest {
  /** By their path in `folder`. They are executable. */
  files?: Record<string, string>;
  /** Read-only files, by their absolute path. */
  placed?: Record<string, string>;
  /** Bash that runs before the command, to export variables. It must extend what the project has set, and not replace it. */
  shell?: string;
  /**
   * By program, `sh` text that runs in its place, if the program is on the PATH. `$real` is the program, and `$shim` the
   * shim's own folder, which has been taken off the PATH.
   */
  shims?: Record<string, string>;
}

/** A regular file that the project's code could have written. */
export interface ReportFile {
  path: string;
  chunks(): AsyncIterable<string> | Iterable<string>;
}

/** A way to learn the results of one test runner, or of several that share a hook. */
export interface Runner {
  /** What its tests have as `runner`. The first names its folders. */
  names: [string, ...string[]];
  /** Whether `ask` heeds `only`. */
  narrows: boolean;
  ask(context: RunnerContext): RunnerRequest;
  /** Called only if there are files. They are sorted by path. */
  read(files: readonly ReportFile[], report: ReportBuilder): Promise<void>;
}
