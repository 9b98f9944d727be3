import { packageRoot } from '@andon/home';
import type { Site } from '@andon/testing';
import { execa, type Options } from 'execa';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

const BIN = join(packageRoot, 'bin', 'andon.js');

const optionsOf = (site: Site, { env, ...options }: Options) =>
  ({ cwd: site.root, env: { ...site.env, ...env }, extendEnv: false, reject: false, ...options }) as { reject: false };

/** Like `site.andon`, with other variables, input or folder. */
export const andonWith = (site: Site, options: Options, ...args: string[]) =>
  execa(process.execPath, [BIN, ...args], optionsOf(site, options));

/** Runs the CLI on a pseudo-terminal. `stdout` is all that the terminal received. */
export function inTerminal(site: Site, ...args: string[]) {
  const command = [process.execPath, BIN, ...args].map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  const options = optionsOf(site, { env: { TERM: 'xterm', SHELL: '/bin/sh' } });
  return execa('script', ['--quiet', '--return', '--command', `exec ${command}`, '/dev/null'], options);
}

/** What a running command has written to a stream so far. */
export function heard(stream: NodeJS.ReadableStream | null) {
  let text = '';
  stream?.on('data', (chunk) => (text += chunk));
  return () => text;
}

/** The processes that work in a folder or name it in their arguments. */
export function processesIn(folder: string) {
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid))
    .flatMap((pid) => {
      try {
        const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
        const inside = command.includes(folder) || readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
        return inside ? [{ pid: Number(pid), command }] : [];
      } catch {
        return []; // It ended meanwhile, or is another user's.
      }
    });
}

export const statusOf = (site: Site) => site.json<any>('status');
