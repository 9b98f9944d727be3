import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { posix } from 'node:path';
import type { Duplex } from 'node:stream';
import { BoundedOutput } from '../../bounded-output';
import { PhaseTimer } from './phase-timer';
import { type Command, type CommandResult, SandboxUnavailableError } from '../../command';
import { limitNotice } from '../../limits/limit';
import { type Bounds, Watchdog } from './watchdog';
import { type Mount, SANDBOX_UID, WORKSPACE } from '../../mount';
import { explainFailure } from './installation';
import { PROGRESS_FD, STOPPING_MS } from '../../services';

const DEFAULT_MAX_OUTPUT_BYTES = 1024 * 1024;
const KILLED = 137;
const [STATUS_FD, OPTIONS_FD] = [3, PROGRESS_FD + 1];

const ISOLATION = [
  ...['--unshare-user', '--unshare-pid', '--unshare-net', '--unshare-ipc', '--unshare-uts', '--unshare-cgroup-try'],
  ...['--uid', `${SANDBOX_UID}`, '--gid', `${SANDBOX_UID}`, '--cap-drop', 'ALL', '--hostname', 'sandbox'],
  ...['--new-session', '--die-with-parent', '--as-pid-1', '--json-status-fd', `${STATUS_FD}`],
  ...['--proc', '/proc', '--dev', '/dev', '--dir', WORKSPACE, '--chdir', '/'],
];

// This shell is process 1. The kernel ends every other process in the namespace before it reports the shell's exit,
// so nothing is still writing once bubblewrap returns.
const INIT = 'cd "$1" || exit 127; shift; (exec "$@"); exit $?';

export interface Launch {
  bwrap: string;
  mounts: readonly Mount[];
  env: Record<string, string>;
  /** Absent for Andon's own commands. */
  bounds?: Bounds;
  /** Set when the command starts services first. Its own time runs from when they are ready. */
  servicesMs?: number;
  /** Programs that prepare for the command, and then run it. */
  wrappers?: readonly string[];
}

/** `pipe` arranges for bubblewrap to read a text, and gives the descriptor. */
function mountArguments(mount: Mount, pipe: (text: string) => number): string[] {
  switch (mount.kind) {
    case 'read':
      return ['--ro-bind', mount.from, mount.at];
    case 'write':
      return ['--bind', mount.from, mount.at];
    case 'overlay':
      return [
        ...mount.layers.flatMap((layer) => ['--overlay-src', layer]),
        ...['--overlay', mount.upper, mount.work, mount.at],
      ];
    case 'link':
      return ['--symlink', mount.target, mount.at];
    case 'text':
      return ['--ro-bind-data', String(pipe(mount.text)), mount.at];
    case 'empty':
      return ['--tmpfs', mount.at];
    case 'memory':
      return [...(mount.maxBytes ? ['--size', `${mount.maxBytes}`] : []), '--tmpfs', mount.at];
  }
}

/** What bubblewrap reads from its pipes: the options, and then the text of each file that Andon makes up. */
function inputsOf({ mounts, env }: Launch): string[] {
  const texts: string[] = [];
  const argumentsOf = (mount: Mount): string[] => mountArguments(mount, (text) => OPTIONS_FD + texts.push(text));
  const options = [
    ...mounts.filter(({ at }) => at === '/').flatMap(argumentsOf),
    ...ISOLATION,
    ...mounts.filter(({ at }) => at !== '/').flatMap(argumentsOf),
    // A tmpfs without a size, which a command could fill with half of the host's memory.
    ...['--remount-ro', '/dev'],
    ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
  ];
  // Options travel NUL-separated, so a NUL in a project's variable would start an option of its own.
  if (options.some((option) => option.includes('\0'))) {
    throw new SandboxUnavailableError('A variable or mount for the sandbox holds a NUL character. Remove it.');
  }
  // Variables go through the pipe: on the command line others could read them, and in bubblewrap's own environment
  // LD_PRELOAD would act on the host.
  return [options.map((option) => `${option}\0`).join(''), ...texts];
}

export async function launch(request: Launch, command: Command): Promise<CommandResult> {
  const { bwrap, bounds, servicesMs, wrappers = [] } = request;
  const refusal = refusalOf(command);
  if (refusal) return { ...refusal, stdout: '', omittedBytes: 0, timedOut: false, durationMs: 0 };
  const inputs = inputsOf(request);
  const startedAt = performance.now();
  const cwd = posix.resolve(WORKSPACE, command.cwd ?? '.');
  const watchdog = bounds && new Watchdog(bounds);
  const script = `${watchdog?.rlimits ?? ''} ${servicesMs ? '' : `exec ${PROGRESS_FD}>&-;`} ${INIT}`;
  const argv = ['/bin/sh', '-c', script, 'sh', cwd, ...wrappers, ...command.argv];
  const child = spawn(bwrap, ['--args', `${OPTIONS_FD}`, ...argv], {
    env: {},
    cwd: '/',
    detached: true,
    stdio: Array<'pipe'>(OPTIONS_FD + inputs.length).fill('pipe'),
  });
  const pipes = child.stdio as unknown as Duplex[];
  // A command need not read its input.
  for (const pipe of pipes) pipe.on('error', () => undefined);
  const stdout = new BoundedOutput(command.maxOutputBytes ?? DEFAULT_MAX_OUTPUT_BYTES);
  const stderr = new BoundedOutput(command.maxOutputBytes ?? DEFAULT_MAX_OUTPUT_BYTES);
  if (!command.attach) child.stdout.on('data', (chunk: Buffer) => stdout.add(chunk));
  child.stderr.on('data', (chunk: Buffer) => stderr.add(chunk));

  let status = '';
  let stopped: 'timeout' | 'abort' | 'limit' | undefined;
  const stop = (cause: typeof stopped): void => {
    stopped ??= cause;
    killInit(status);
  };
  pipes[STATUS_FD]?.on('data', (chunk: Buffer) => {
    status += chunk.toString();
    if (stopped) killInit(status);
  });
  const abort = (): void => stop('abort');
  const phasesMs = servicesMs ? [servicesMs, command.timeoutMs, STOPPING_MS] : [command.timeoutMs];
  const phases = new PhaseTimer(phasesMs, () => stop('timeout'));
  pipes[PROGRESS_FD]?.on('data', (bytes: Buffer) => bytes.forEach(() => phases.advance()));
  command.signal?.addEventListener('abort', abort);
  try {
    const watched = { initPid: () => initPid(status), stop: () => stop('limit') };
    if (child.pid) watchdog?.watch(child.pid, watched);
    if (command.attach) command.attach(child.stdin, child.stdout);
    else child.stdin.end(command.stdin);
    inputs.forEach((input, index) => pipes[OPTIONS_FD + index]?.end(input).resume());
    await once(child, 'close');
  } catch (error) {
    child.kill('SIGKILL');
    await watchdog?.finish(null);
    throw new SandboxUnavailableError(explainFailure((error as Error).message, bwrap));
  } finally {
    phases.stop();
    command.signal?.removeEventListener('abort', abort);
  }

  const limit = await watchdog?.finish(child.exitCode);
  // Bubblewrap reports an exit code only for a command that it started.
  if (!stopped && !limit && !status.includes('"exit-code"')) {
    throw new SandboxUnavailableError(explainFailure(stderr.text(), bwrap));
  }
  const exitCode = stopped || limit ? KILLED : (child.exitCode ?? KILLED);
  const [out, err] = [stdout.text(), stderr.text()];
  const notice = bounds && exitCode !== 0 ? limitNotice(limit, out.slice(-4096) + err.slice(-4096), bounds.limits) : '';
  return {
    exitCode,
    stdout: out,
    stderr: err + notice,
    ...(limit && { limit }),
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

function initPid(status: string): number | undefined {
  const pid = /"child-pid": (\d+)\D/.exec(status)?.[1];
  return pid && !status.includes('"exit-code"') ? Number(pid) : undefined;
}

function killInit(status: string): void {
  const pid = initPid(status);
  if (!pid) return;
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
