import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { endProcessTree, endWithThisProcess } from './process-tree';

const KEPT_STDERR_CHARACTERS = 2000;
/** How long output may trail the exit. The wait has to be bounded, since a grandchild can hold the pipes open. */
const DRAIN_MS = 1000;

export interface Invocation {
  program: string;
  args: string[];
  /** Holds the working directory and the files that the arguments name. */
  folder: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdin: string;
}

export interface CliProcess {
  /** Resolves with an account of the exit, once the output has been read. */
  ended: Promise<string>;
  end(graceMs: number): Promise<void>;
}

export function startCli(invocation: Invocation, onLine: (line: string) => void): CliProcess {
  const { program, args, folder, cwd, env, stdin } = invocation;
  const child = spawn(program, args, { cwd, env, detached: true });
  const stopWatching = child.pid === undefined ? undefined : endWithThisProcess(child.pid, folder);
  let stderr = '';
  child.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (stderr = (stderr + text).slice(-KEPT_STDERR_CHARACTERS)));
  createInterface({ input: child.stdout }).on('line', onLine);
  // A CLI that does not read its prompt is judged by its output and its deadlines.
  child.stdin.on('error', () => undefined).end(stdin);

  const closed = new Promise((resolve) => child.on('close', resolve));
  const exited = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
  });
  return {
    ended: exited.then(async (how) => {
      await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
      return stderr.trim() ? `${how}: ${stderr}` : how;
    }),
    async end(graceMs) {
      if (child.pid !== undefined) await endProcessTree(child.pid, cwd, exited, graceMs);
      stopWatching?.();
      for (const stream of child.stdio) stream?.destroy();
    },
  };
}
