import { UNKNOWN_ENCODING, type Diff } from '@andon/git';
import {
  checkDiffSize,
  checkLostBytes,
  protectionTest,
  wrongKind,
  type PathKind,
  type Protection,
} from '@andon/guards';
import type { GuardRecord, Reason, RecordedChange, Run } from '@andon/run';
import type { Job } from './job';

export function changeOf(run: Run): RecordedChange {
  if (!run.change) throw new Error(`${run.id} has no change yet.`);
  return run.change;
}

/** Also refuses an empty diff, so that nobody is asked to approve what they were not shown. */
export function guardDiffSize(job: Job, diff: Diff): Reason | undefined {
  const { limits, project } = job.run.settings;
  const files = Math.min(limits.files, project.limits.files ?? Infinity);
  const changedLines = Math.min(limits.changedLines, project.limits.changedLines ?? Infinity);
  return job.guard(checkDiffSize(diff.files, { files, changedLines }));
}

export function lostBytesRecord(diff: Diff): GuardRecord | undefined {
  const files = diff.files.filter(({ encodings }) => encodings?.[0] === UNKNOWN_ENCODING);
  return files.length > 0 ? checkLostBytes(files) : undefined;
}

export const protectionOf = ({ settings }: Run): Protection => ({
  protectedPaths: [...(settings.ciIncludes ?? []), ...settings.project.protectedPaths],
  allowProtected: settings.allowProtected,
});

/** Why a file tool may not write this path, whatever the plan says. `kind` is what the writer's role is limited to. */
export function refusePath(path: string, protection: Protection, kind?: PathKind): string | undefined {
  if (protectionTest(protection)(path)) return `${path} is a protected path, which no agent may change.`;
  return kind && !kind.has(path) ? wrongKind(path, kind) : undefined;
}
