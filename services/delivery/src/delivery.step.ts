import { checkEmptyDiff, checkProtectedPaths, touchedPaths } from '@andon/guards';
import { changeOf, protectionOf, stopped, type Job, type Outcome, type StepHandler } from '@andon/step';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';

/** Reads the accepted commit back from storage and judges its paths once more, apart from the service that wrote it. */
@Injectable()
export class DeliveryStep implements StepHandler {
  constructor(private readonly workspaces: Workspaces) {}

  async perform(job: Job): Promise<Outcome> {
    const change = changeOf(job.run);
    const { files } = await this.workspaces.diff(job.run.source, change);
    const protection = protectionOf(job.run);
    const refusal =
      job.guard(checkEmptyDiff(files, change.tree, [])) ??
      job.guard(checkProtectedPaths(touchedPaths(files), protection));
    return refusal ? stopped(refusal) : { outcome: 'passed', commit: change.commit };
  }
}
