import { EXIT, packageRoot, Refusal, requireSpace, SPACE_TO_WRITE, type Home, type Lock } from '@andon/home';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileOf } from './files';
import type { StackPlan, StackRecord } from './record';

/** What a stack in the background tells the command that started it. */
export type LaunchReport = { stack: StackRecord } | { code: string; message: string; exitCode: number };

/** The stack inherits the change lock here, so that it stays held if the command is interrupted meanwhile. */
export const CHANGE_LOCK_FD = 3;

const MAX_LOG_BYTES = 10 * 1024 * 1024;

function openLog(file: string): number {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(file, `${file}.old`);
  return openSync(file, 'a', 0o600);
}

/** Starts a stack in the background and waits until it serves. */
export async function launchStack(
  home: Home,
  env: NodeJS.ProcessEnv,
  plan: StackPlan,
  changeLock: Lock,
): Promise<StackRecord> {
  requireSpace(home.root, SPACE_TO_WRITE);
  const log = openLog(fileOf(home, 'log'));
  // V8 would otherwise let garbage reach several times the live heap, and an idle stack would keep it.
  const args = ['--heap-growing-percent=30', join(packageRoot, 'bin', 'andon.js'), 'host', JSON.stringify(plan)];
  const child = spawn(process.execPath, args, {
    cwd: home.root,
    env: { ...env, ANDON_HOME: home.root },
    detached: true,
    stdio: ['ignore', log, log, changeLock.fd, 'ipc'],
  });
  closeSync(log);

  const [report] = (await Promise.race([once(child, 'message'), once(child, 'disconnect')])) as [LaunchReport?];
  if (!report) {
    throw new Refusal(
      'stack_failed',
      `The stack ended while it was starting. See ${fileOf(home, 'log')}.`,
      EXIT.failed,
    );
  }
  if (!('stack' in report)) throw new Refusal(report.code, report.message, report.exitCode);
  // A demo's stack ends when this channel closes, even if the demo is killed.
  if (plan.mode !== 'demo') {
    child.disconnect();
    child.unref();
  }
  return report.stack;
}
