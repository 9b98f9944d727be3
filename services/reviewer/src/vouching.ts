import type { StepResult } from '@andon/run';
import { changeOf, stopped, type Job } from '@andon/step';
import { createHash } from 'node:crypto';

// What a reviewer could not verify, a person can check and vouch for, with `andon answer --allow`.

export const VOUCHED = 'No reviewer could verify this commit for its users. A person has vouched for it instead.';

/** A person's word covers one review of one commit. */
const subjectOf = ({ run, step }: Job): string =>
  createHash('sha256')
    .update(JSON.stringify(['acceptance', step.node, changeOf(run).commit]))
    .digest('hex');

export function unverified(job: Job, message: string, detail?: string): StepResult {
  const reason = { code: 'acceptance_unverified', message, detail, subject: subjectOf(job) } as const;
  return { ...stopped(reason), commit: changeOf(job.run).commit };
}

/** The result that stopped the run, once a person has vouched for what it left open. */
export function vouchedResultOf(job: Job): StepResult | undefined {
  const { consents, steps } = job.run;
  const subject = subjectOf(job);
  if (!consents.includes(subject)) return undefined;
  return steps.findLast(({ result }) => result?.reason?.subject === subject)?.result;
}
