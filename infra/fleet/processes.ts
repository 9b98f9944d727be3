import { packageRoot } from '@andon/home';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const LINES_KEPT = 80;
const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

/** A Node process that ends with this one. `ready` gives the first line of its stderr that says that it is up. */
export function startNode(args, env, onLine = () => undefined) {
  const child = spawn(process.execPath, args, {
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    stdio: ['ignore', 'ignore', 'pipe', ...(env.WITH_CHANNEL ? ['ipc'] : [])],
  });
  running.add(child);
  const lines = [];
  const ended = once(child, 'close').then(() => running.delete(child));
  const ready = new Promise((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => {
      if (lines.push(line) > LINES_KEPT) lines.shift();
      if (/ is up\b/.test(line)) resolve(line);
      onLine(line);
    });
    void ended.then(() => reject(new Error(`${args.join(' ')} ended:\n${lines.join('\n')}`)));
  });
  ready.catch(() => undefined);
  const end = (signal = 'SIGKILL') => (child.kill(signal), ended);
  return { child, lines, ready, ended, end };
}

/** The built `andon service NAME`. */
export const startService = (name, env, { args = [], nodeArgs = [], onLine } = {}) =>
  startNode([...nodeArgs, join(packageRoot, 'bin/andon.js'), 'service', name, ...args], env, onLine);

export async function until(what, holds, timeoutMs = 300_000, everyMs = 50) {
  for (const deadlineMs = Date.now() + timeoutMs; !(await holds()); await sleep(everyMs)) {
    if (Date.now() > deadlineMs) throw new Error(`After ${timeoutMs / 1000} s, still waiting until ${what}.`);
  }
}
