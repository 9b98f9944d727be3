import { EXIT, messageOf } from '@andon/home';
import type { Connection } from '@andon/host';
import type { RunView } from '@andon/protocol';
import { colors, note, print, printJson } from '../terminal/output';
import { nextCommand, summary } from '../terminal/summary';
import { checkOut, localFolderOf } from '@andon/host/repository';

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
    await connection.patiently((api) => checkOut(api, run, folder));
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
  print(...summary(run, branchCreated), ...(next ? [`Next: ${colors.bold(next)}`] : []));
}
