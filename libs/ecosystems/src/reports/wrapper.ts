import type { HookRequest, JournalEntry } from './journal';
import type { ReportFile } from './runner';

export type OnLine = (line: string) => void;

/** The files of the sandbox, by absolute path. What is missing is empty. */
export interface Files {
  /** The root of the repository. */
  root: string;
  exists(path: string): boolean;
  list(folder: string): string[];
  read(path: string): string;
  open(path: string): ReportFile;
  /** The repository's files with such a name, tracked or not. Each has a stamp that changes when it is written. */
  find(name: RegExp): Map<string, string>;
}

/** One start of a tool in the sandbox. */
export interface ToolCall {
  args: readonly string[];
  cwd: string;
  files: Files;
  only: HookRequest['only'];
  /** Gives the tool's exit code. Without `onError`, both streams go to `onLine` in the order they were written. */
  run: (args: readonly string[], onLine: OnLine, onError?: OnLine) => Promise<number>;
  /** The output of the tool, or of another `program`, which nobody is shown. Empty if it fails. */
  query: (args: readonly string[], options?: { program?: string; cwd?: string }) => string;
  print: OnLine;
  printError: OnLine;
  record: (entry: JournalEntry) => void;
}

/**
 * Stands in for a tool that cannot be asked for a report beside its usual output. It runs in the sandbox, reads the
 * output as it comes, and gives the exit code. It gives none for a call that runs no tests, which then runs untouched.
 */
export type Wrapper = (call: ToolCall) => Promise<number | undefined>;

/** Carries the project's NODE_OPTIONS past the wrapper's own Node. */
export const KEPT_OPTIONS = 'ANDON_NODE_OPTIONS';

/** Leaves out these flags, and these options with their values. */
export function withoutOptions(args: readonly string[], flags: RegExp, options = /(?!)/): string[] {
  const [unwanted, takesNext] = [`^((${flags.source})$|(${options.source})(=|$))`, `^(${options.source})$`];
  return args.filter((arg, index) => !arg.match(unwanted) && !args[index - 1]?.match(takesNext));
}
