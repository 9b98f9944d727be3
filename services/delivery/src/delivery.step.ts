import { ForgeError } from '@andon/forge';
import { GitError, RepositoryError } from '@andon/git';
import { checkEmptyDiff, checkLinks, checkProtectedPaths, touchedPaths } from '@andon/guards';
import { changeOf, protectionOf, stopped, type Job, type Outcome, type StepHandler } from '@andon/step';
import { Texts } from '@andon/store';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import pRetry from 'p-retry';
import { DeliveryAttempt } from './delivery-attempt';

const RETRIES = 2;

/** Git does not say whether a failure will pass. After a push that lost a race, the next try merges. */
const mayPass = (error: unknown): boolean =>
  error instanceof ForgeError
    ? error.kind === 'unavailable'
    : error instanceof RepositoryError || error instanceof GitError;

/** Reads the accepted commit back from storage and judges its paths once more, before anything leaves. */
@Injectable()
export class DeliveryStep implements StepHandler {
  constructor(
    private readonly attempt: DeliveryAttempt,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    const { source, target } = job.run;
    const change = changeOf(job.run);
    const { files } = await this.workspaces.diff(source, change);
    const refusal =
      job.guard(checkEmptyDiff(files, change.tree, [])) ??
      job.guard(checkProtectedPaths(touchedPaths(files), protectionOf(job.run))) ??
      job.guard(checkLinks(files));
    if (refusal) return stopped(refusal);
    if (!target) return { outcome: 'passed', commit: change.commit };

    const options = { retries: RETRIES, minTimeout: 500, shouldRetry: ({ error }: { error: Error }) => mayPass(error) };
    return pRetry(() => this.attempt.perform(job, target), options).catch((error: unknown) => this.failure(error));
  }

  private async failure(error: unknown): Promise<Outcome> {
    if (!(error instanceof ForgeError) && !mayPass(error)) throw error;
    const detail = await this.texts.putReport({ summary: (error as Error).message });
    if (error instanceof ForgeError && error.kind === 'limited')
      return { outcome: 'limited', detail, retryAfterMs: error.retryAfterMs };
    return stopped({ code: 'delivery_failed', message: 'The delivery could not be completed.', detail });
  }
}
