import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { posix } from 'node:path';
import type { Duplex } from 'node:stream';
import { BoundedOutput } from './bounded-output';
import { type Command, type CommandResult, SandboxUnavailableError } from './command';
import { type Mount, mountArguments, WORKSPACE } from './mount';
import { explainFailure } from './remedies';

export const SANDBOX_UID = 1000;
const DEFAULT_MAX_OUTPUT_BYTES = 1024 * 1024;
const KILLED = 137;
const [STATUS_FD, OPTIONS_FD] = [3, 4];

const ISOLATION = [
  ...['--unshare-user', '--unshare-pid', '--unshare-ipc', '--unshare-uts', '--unshare-cgroup-try'],
  ...['--uid', `${SANDBOX_UID}`, '--gid', `${SANDBOX_UID}`, '--cap-drop', 'ALL', '--hostname', 'sandbox'],
  ...['--new-session', '--die-with-parent', '--as-pid-1', '--json-status-fd', `${STATUS_FD}`],
  ...['--proc', '/proc', '--dev', '/dev', '--dir', WORKSPACE, '--chdir', '/'],
];

// This shell is process 1. The kernel ends every other process in the namespace before it reports the shell's exit,
// so nothing is still writing once bubblewrap returns.
const INIT = ['/bin/sh', '-c', 'cd "$1" || exit 127; shift; (exec "$@"); exit $?', 'sh'];

export interface Launch {
  bwrap: string;
  mounts: readonly Mount[];
  env: Record<string, string>;
  network: boolean;
}

export async function launch({ bwrap, mounts, env, network }: Launch, command: Command): Promise<CommandResult> {
  const refusal = refusalOf(command);
  if (refusal) return { ...refusal, stdout: '', omittedBytes: 0, timedOut: false, durationMs: 0 };
  const texts: string[] = [];
  const options = [
    ...ISOLATION,
    ...(network ? [] : ['--unshare-net']),
    ...mounts.flatMap((mount) => mountArguments(mount, (text) => OPTIONS_FD + texts.push(text))),
    ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
  ];
  // Options travel NUL-separated, so a NUL in a project's variable would start an option of its own.
  if (options.some((option) => option.includes('\0'))) {
    throw new SandboxUnavailableError('A variable or mount for the sandbox holds a NUL character. Remove it.');
  }

  const startedAt = performance.now();
  // Variables go through the pipe: on the command line others could read them, and in bubblewrap's own environment
  // LD_PRELOAD would act on the host.
  const inputs = [options.map((option) => `${option}\0`).join(''), ...texts];
  const cwd = posix.resolve(WORKSPACE, command.cwd ?? '.');
  const child = spawn(bwrap, ['--args', `${OPTIONS_FD}`, ...INIT, cwd, ...command.argv], {
    env: {},
    cwd: '/',
    detached: true,
    stdio: Array<'pipe'>(OPTIONS_FD + inputs.length).fill('pipe'),
  });
  const pipes = child.stdio as unknown as Duplex[];
  // A command need not read its input.
  for (const pipe of pipes) pipe.on('error', () => undefined);
  child.stdin.end(command.stdin);
  inputs.forEach((input, index) => pipes[OPTIONS_FD + index]?.end(input).resume());
  const stdout = new BoundedOutput(command.maxOutputBytes ?? DEFAULT_MAX_OUTPUT_BYTES);
  const stderr = new BoundedOutput(command.maxOutputBytes ?? DEFAULT_MAX_OUTPUT_BYTES);
  child.stdout.on('data', (chunk: Buffer) => stdout.add(chunk));
  child.stderr.on('data', (chunk: Buffer) => stderr.add(chunk));

  let status = '';
  let stopped: 'timeout' | 'abort' | undefined;
  const stop = (cause: 'timeout' | 'abort'): void => {
    stopped ??= cause;
    killInit(status);
  };
  pipes[STATUS_FD]?.on('data', (chunk: Buffer) => {
    status += chunk.toString();
    if (stopped) killInit(status);
  });
  const abort = (): void => stop('abort');
  const timer = setTimeout(stop, Math.min(command.timeoutMs, 2 ** 31 - 1), 'timeout');
  command.signal?.addEventListener('abort', abort);
  try {
    await once(child, 'close');
  } catch (error) {
    throw new SandboxUnavailableError(explainFailure((error as Error).message));
  } finally {
    clearTimeout(timer);
    command.signal?.removeEventListener('abort', abort);
  }

  // Bubblewrap reports an exit code only for a command that it started.
  if (!stopped && !status.includes('"exit-code"')) throw new SandboxUnavailableError(explainFailure(stderr.text()));
  return {
    exitCode: stopped ? KILLED : (child.exitCode ?? KILLED),
    stdout: stdout.text(),
    stderr: stderr.text(),
    omittedBytes: stdout.omittedBytes + stderr.omittedBytes,
    timedOut: stopped === 'timeout',
    durationMs: Math.round(performance.now() - startedAt),
  };
}

function refusalOf({ argv, cwd = '', signal }: Command): { exitCode: number; stderr: string } | undefined {
  if (signal?.aborted) return { exitCode: KILLED, stderr: '' };
  if (argv.length === 0) return { exitCode: 126, stderr: 'The command is empty.' };
  if ([...argv, cwd].some((part) => part.includes('\0') || Buffer.byteLength(part) >= 128 * 1024)) {
    return { exitCode: 126, stderr: 'An argument holds a NUL character or is over 128 kB. Put it in a file.' };
  }
  return undefined;
}

function killInit(status: string): void {
  const pid = /"child-pid": (\d+)\D/.exec(status)?.[1];
  if (!pid || status.includes('"exit-code"')) return;
  try {
    process.kill(Number(pid), 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
