import { envelopeSchema, type Envelope } from '@andon/audit';
import { Bus } from '@andon/bus';
import { runViewSchema, type RunView } from '@andon/protocol';
import { commitSchema, runIdSchema, type Run } from '@andon/run';
import { badRequest, Runs } from '@andon/run-requests';
import { EventSearchRepository, foldStream } from '@andon/store';
import { Controller, Get, Param } from '@nestjs/common';
import { askSigner } from '../ask-service';
import { ApiError } from '../http/api-error';
import { Route } from '../http/route';
import { RunViews } from '../runs/run-views';

@Controller('api')
export class HistoryController {
  constructor(
    private readonly bus: Bus,
    private readonly runs: Runs,
    private readonly search: EventSearchRepository,
    private readonly views: RunViews,
  ) {}

  @Get('runs/:id/at/:seq')
  @Route({ tier: 'viewer', summary: 'A run as it stood after one of its events', reply: runViewSchema })
  async at(@Param('id') id: string, @Param('seq') seq: string): Promise<RunView> {
    const events = await this.runs.eventsOf(id);
    if (!/^[1-9]\d*$/.test(seq) || Number(seq) > events.length) {
      throw badRequest(`${id} has the events 1 to ${events.length}. \`andon events ${id}\` lists them.`);
    }
    const run = foldStream(events.slice(0, Number(seq))) as Run;
    // With its lease, the view would mix in what the step reports now.
    return this.views.of({ ...run, steps: run.steps.map((step) => ({ ...step, lease: undefined })) });
  }

  @Get('runs/:id/attestation')
  @Route({ tier: 'viewer', summary: "The signed statement on a run's ready commit", reply: envelopeSchema })
  async ofRun(@Param('id') id: string): Promise<Envelope> {
    const readied = runIdSchema.safeParse(id).success && (await this.search.findReadied({ run: id }));
    if (readied) return askSigner(this.bus, 'attest', readied);
    await this.runs.eventsOf(id);
    const message = `${id} has no ready commit, so it has no attestation. \`andon show ${id}\` says how far it got.`;
    throw new ApiError(404, 'no_attestation', message);
  }

  @Get('commits/:commit/attestation')
  @Route({ tier: 'viewer', summary: 'The signed statement on a commit', reply: envelopeSchema })
  async ofCommit(@Param('commit') commit: string): Promise<Envelope> {
    if (!commitSchema.safeParse(commit).success) {
      throw badRequest('Give the whole commit id, as `git rev-parse` prints it.');
    }
    // Asked first, so that a delivery which ends in between is seen by one of the two.
    const isDue = await this.isBeingDelivered(commit);
    const readied = await this.search.findReadied({ commit });
    if (readied) return askSigner(this.bus, 'attest', readied);
    if (isDue) {
      throw new ApiError(
        409,
        'being_delivered',
        `${commit} is still being delivered. Ask again once its run has ended.`,
      );
    }
    throw new ApiError(404, 'no_attestation', `No run has made ${commit} ready, so it has no attestation.`);
  }

  /** A commit is pushed, and so its CI starts, before the end of the step that makes it ready. */
  private async isBeingDelivered(commit: string): Promise<boolean> {
    const runs = await Promise.all((await this.search.runsInDelivery()).map((id) => this.runs.find(id)));
    return runs.some((run) => run.change?.commit === commit);
  }
}
