import { DiskFullError, isDiskFull, requireSpace, SPACE_TO_WRITE, freeSpace } from '@andon/home';
import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, writeAccess, type Access } from './access';
import { EmbeddedServerError } from './embedded-server-error';
import { lastLines, startOwned, type Launch, type OwnedProcess } from './owned-process';

export interface RunningServer {
  url: string;
  logFile: string;
  process: OwnedProcess;
  /** Whether it still runs, but a full disk has left it unable to work. */
  needsRestart?(diskWasFull: boolean): Promise<boolean>;
}

export interface ServerPlan {
  name: string;
  folder: string;
  access: Access;
  readyLine: string;
  launch: Omit<Launch, 'args' | 'logFile'>;
  args(port: number): string[];
  url(port: number): string;
}

// Long enough for PostgreSQL to replay its log after a crash on a slow disk.
const readyTimeoutMs = 120_000;
const portTries = 5;

// The server's own log is asked and not the port, on which a stranger might answer.
async function failureToStart(server: OwnedProcess, readyLine: string, folder: string): Promise<string | undefined> {
  const deadlineMs = Date.now() + readyTimeoutMs;
  while (Date.now() < deadlineMs) {
    const end = await Promise.race([server.ended, sleep(15)]);
    if (end) return end.how;
    if ((await server.readLog()).includes(readyLine)) return undefined;
    // It cannot write that it is ready.
    if (freeSpace(folder).bytes === 0) break;
  }
  await server.stop();
  return `not ready after ${readyTimeoutMs / 1000} s`;
}

/** Call it for a server that failed, whose log may be cut short by the same cause. */
export function refuseFullDisk(folder: string, log: string): void {
  requireSpace(folder, SPACE_TO_WRITE);
  if (isDiskFull({ message: lastLines(log) })) throw new DiskFullError(folder, 'a server could not write its data');
}

/** Starts a server on the port that it had last time, or on a free one if that is taken. */
export async function listen(plan: ServerPlan): Promise<RunningServer> {
  const { folder } = plan;
  const logFile = join(folder, 'server.log');
  if (existsSync(logFile)) await rename(logFile, `${logFile}.previous`);
  for (let tries = 1, port = plan.access.port; ; tries++) {
    const server = startOwned({ ...plan.launch, args: plan.args(port), logFile });
    const failure = await failureToStart(server, plan.readyLine, folder);
    if (!failure) return { url: plan.url(port), logFile, process: server };

    const log = await server.readLog();
    refuseFullDisk(folder, log);
    if (tries === portTries || !/address already in use/i.test(log)) {
      throw new EmbeddedServerError(
        `${plan.name} did not start (${failure}). Fix what ${logFile} reports, and start again:\n${lastLines(log)}`,
      );
    }
    port = await freePort();
    await writeAccess(folder, { ...plan.access, port });
  }
}
