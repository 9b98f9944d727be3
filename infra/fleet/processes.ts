import { packageRoot } from '@andon/home';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

const LINES_KEPT = 80;
const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

export interface NodeProcess {
  child: ChildProcess;
  /** The last of its stderr. */
  lines: string[];
  /** Gives the line that says that it is up. */
  ready: Promise<string>;
  ended: Promise<unknown>;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

export interface StartOptions {
  args?: string[];
  nodeArgs?: string[];
  ipc?: boolean;
  onLine?: (line: string) => void;
}

/** A Node process that ends with this one. */
export function startNode(script: string, env: NodeJS.ProcessEnv, options: StartOptions = {}): NodeProcess {
  const { args = [], nodeArgs = [], ipc, onLine } = options;
  const child = spawn(process.execPath, [...nodeArgs, script, ...args], {
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    stdio: ['ignore', 'ignore', 'pipe', ipc ? 'ipc' : 'ignore'],
  });
  running.add(child);
  const lines: string[] = [];
  const ended = once(child, 'close').then(() => running.delete(child));
  const ready = new Promise<string>((resolve, reject) => {
    createInterface(child.stderr as Readable).on('line', (line) => {
      if (lines.push(line) > LINES_KEPT) lines.shift();
      if (/ is up\b/.test(line)) resolve(line);
      onLine?.(line);
    });
    void ended.then(() => reject(new Error(`${script} ${args.join(' ')} ended:\n${lines.join('\n')}`)));
  });
  ready.catch(() => undefined);
  return { child, lines, ready, ended, stop: (signal = 'SIGKILL') => (child.kill(signal), ended) };
}

/** The built `andon service NAME`. */
export const startService = (
  name: string,
  env: NodeJS.ProcessEnv,
  { args = [], ...rest }: StartOptions = {},
): NodeProcess => startNode(join(packageRoot, 'bin/andon.js'), env, { ...rest, args: ['service', name, ...args] });

export const allReady = (processes: NodeProcess[]): Promise<unknown> =>
  Promise.all(processes.map(({ ready }) => ready));

export const urlOf = async (api: NodeProcess): Promise<string> => String(/http:\/\/[\d.]+:\d+/.exec(await api.ready));
