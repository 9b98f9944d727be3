import { isActive } from '@andon/client/core';
import { EXIT, messageOf } from '@andon/home';
import type { Connection } from '@andon/host';
import { checkOut, localFolderOf } from '@andon/host/repository';
import type { RunView } from '@andon/protocol';
import { note, print, printJson } from '../terminal/output';
import { nextCommand, nextLines, summary } from '../terminal/summary';

const EXIT_BY_STATUS: Partial<Record<RunView['status'], number>> = {
  ready: EXIT.ok,
  delivered: EXIT.ok,
  needs_human: EXIT.needsPerson,
  cancelled: EXIT.cancelled,
};

/** The change is safe in the log, so a branch that cannot be made is reported and leaves the run ready. */
async function tryBranch(connection: Connection, run: RunView): Promise<boolean> {
  const folder = localFolderOf(run);
  if (run.status !== 'ready' || !folder) return false;
  try {
    await connection.retrying((api) => checkOut(api, run, folder));
    return true;
  } catch (error) {
    note(`The branch was not created. ${messageOf(error)}`);
    return false;
  }
}

/** How `run` and `wait` end: the branch, the summary and the exit code. */
export async function conclude(connection: Connection, run: RunView, json: boolean | undefined): Promise<void> {
  const branchCreated = await tryBranch(connection, run);
  process.exitCode = EXIT_BY_STATUS[run.status] ?? EXIT.failed;
  if (json) return printJson({ ...run, branchCreated });

  const next = run.status === 'ready' && !branchCreated ? `andon checkout ${run.id} --repo DIR` : nextCommand(run);
  note('');
  print(...summary(run, branchCreated), ...nextLines(next));
}

/** How `answer` and `retry` end. A run may stop again at once, and then the reason is shown. */
export function reportResumed(run: RunView, json: boolean | undefined): void {
  if (json) return printJson(run);
  print(...(isActive(run) ? [`${run.id} goes on.`] : summary(run, false)), ...nextLines(nextCommand(run)));
}
