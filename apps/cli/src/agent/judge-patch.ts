import type { Diff } from '@andon/git';
import {
  checkLinks,
  checkProtectedPaths,
  checkRolePaths,
  checkSecrets,
  pathKindOf,
  testPathTest,
  touchedPaths,
} from '@andon/guards';
import { Refusal } from '@andon/home';
import type { Secrets } from '@andon/secrets';
import { guardLostBytes, type Job, protectionOf, scanChange } from '@andon/step';
import type { Role } from '@andon/workflow';
import type { ReadCommitted } from '@andon/workspace';
import { AGENT_EXIT } from './exit-codes';

/** The guards of a run that need no plan and no reviewer. A command gets past the file tools' own checks. */
export async function judgePatch(
  { job, role, secrets }: { job: Job; role: Role; secrets: Secrets },
  diff: Diff,
  read: ReadCommitted,
): Promise<Refusal | undefined> {
  if (diff.files.length === 0) return undefined;
  const paths = touchedPaths(diff.files);
  const { project, ciIncludes } = job.run.settings;
  const kind = pathKindOf(role, testPathTest(project.testPaths), ciIncludes);
  const reason =
    job.guard(checkSecrets(await scanChange(secrets, diff.files, read))) ??
    job.guard(checkProtectedPaths(paths, protectionOf(job.run))) ??
    (kind && job.guard(checkRolePaths(paths, kind))) ??
    job.guard(checkLinks(diff.files)) ??
    guardLostBytes(job, diff);
  return (
    reason &&
    new Refusal(
      reason.code,
      `The patch is saved, but a run would refuse it and say: ${reason.message}`,
      AGENT_EXIT.failed,
    )
  );
}
