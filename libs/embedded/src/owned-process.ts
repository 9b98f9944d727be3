import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { readFile } from 'node:fs/promises';

export interface Launch {
  program: string;
  args: string[];
  /** Receives stdout and stderr, and starts empty. Not a pipe, which would break when the owner is killed. */
  logFile: string;
  lockFd: number;
  input?: string;
  refusesRoot?: boolean;
}

export interface OwnedProcess {
  /** How it ended. Never rejects. */
  ended: Promise<{ ok: boolean; how: string }>;
  /** The same, once it has ended. */
  howEnded(): string | undefined;
  readLog(): Promise<string>;
  stop(timeoutMs?: number): Promise<void>;
}

const stopTimeoutMs = 20_000;

// A user namespace gives the process another uid, and leaves it root's access to root's own files.
const asNobody = ['unshare', '--user', '--map-user=65534', '--map-group=65534', '--'];

// The kernel sends SIGINT, a clean shutdown for both servers, when the owner dies. The shell covers an owner that
// died before setpriv could ask for that. Each link replaces itself with the next, so the server keeps the pid.
const tiedToOwner = ['setpriv', '--pdeathsig', 'INT', '--', 'sh', '-c', '[ "$PPID" = "$0" ] && exec "$@"'];

/** Starts a program that cannot outlive this process. */
export function startOwned(launch: Launch): OwnedProcess {
  const identity = launch.refusesRoot && process.geteuid?.() === 0 ? asNobody : [];
  const [file = '', ...args] = [...identity, ...tiedToOwner, String(process.pid), launch.program, ...launch.args];
  const logFd = openSync(launch.logFile, 'w', 0o600);
  const child = spawn(file, args, {
    cwd: '/',
    env: { PATH: process.env.PATH, LC_ALL: 'C', TZ: 'GMT' },
    stdio: ['pipe', logFd, logFd, launch.lockFd],
    // Ctrl-C must reach only the owner, which stops its services before their servers.
    detached: true,
  });
  closeSync(logFd);
  // A program that dies before reading its input is reported by `ended`.
  child.stdin?.on('error', () => undefined).end(launch.input);

  const ended = new Promise<{ ok: boolean; how: string }>((resolve) => {
    child.once('error', (error) => resolve({ ok: false, how: `${error.message}; ${file} is part of util-linux` }));
    child.once('exit', (code, signal) => resolve({ ok: code === 0, how: signal ?? `exit code ${code}` }));
  });

  let how: string | undefined;
  void ended.then((end) => (how = end.how));

  return {
    ended,
    howEnded: () => how,
    readLog: () => readFile(launch.logFile, 'utf8'),
    async stop(timeoutMs = stopTimeoutMs): Promise<void> {
      child.kill('SIGINT');
      const timer = setTimeout(() => child.kill('SIGKILL'), timeoutMs);
      await ended;
      clearTimeout(timer);
    },
  };
}

export function lastLines(log: string): string {
  return log.trimEnd().split('\n').slice(-8).join('\n');
}
