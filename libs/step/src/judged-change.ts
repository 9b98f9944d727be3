import { type Diff, UNKNOWN_ENCODING } from '@andon/git';
import { checkDiffSize, checkLostBytes, type Protection } from '@andon/guards';
import type { RecordedChange, Run } from '@andon/run';
import type { Job } from './job';

export function changeOf(run: Run): RecordedChange {
  if (!run.change) throw new Error(`${run.id} has no change yet.`);
  return run.change;
}

/** Also refuses an empty diff, so that nobody is asked to approve what they were not shown. */
export function guardDiffSize(job: Job, diff: Diff): ReturnType<Job['guard']> {
  const { limits, project } = job.run.settings;
  const files = Math.min(limits.files, project.limits.files ?? Infinity);
  const changedLines = Math.min(limits.changedLines, project.limits.changedLines ?? Infinity);
  return job.guard(checkDiffSize(diff.files, { files, changedLines }));
}

export function guardLostBytes(job: Job, diff: Diff): ReturnType<Job['guard']> {
  const files = diff.files.filter(({ encodings }) => encodings?.[0] === UNKNOWN_ENCODING);
  return files.length > 0 ? job.guard(checkLostBytes(files)) : undefined;
}

export const protectionOf = ({ settings }: Run): Protection => ({
  protectedPaths: [...(settings.ciIncludes ?? []), ...settings.project.protectedPaths],
  allowProtected: settings.allowProtected,
});
