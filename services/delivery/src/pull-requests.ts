import { MAX_BODY_CHARACTERS, upsertComment, breakReferences, type Forge, type Pull } from '@andon/forge';
import { titleOf } from '@andon/protocol';
import type { Run } from '@andon/run';
import { Texts } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { Description } from './description';
import { EvidenceComment, type Destination } from './evidence/evidence-comment';
import { recordBlock, withRecord } from './record-block';

/** Opens a pull request, and keeps its record true. Every write here is safe to repeat. */
@Injectable()
export class PullRequests {
  constructor(
    private readonly description: Description,
    private readonly evidence: EvidenceComment,
    private readonly texts: Texts,
  ) {}

  async open(run: Run, forge: Forge, baseBranch: string): Promise<Pull> {
    const title = breakReferences(titleOf(await this.texts.read(run.ticket)));
    const body = recordBlock(await this.description.of(run));
    return forge.openPull({ branch: run.branch, baseBranch, title, body }).catch(async (error: unknown) => {
      // It may exist although its response was lost.
      const found = await forge.findPull(run.branch);
      if (found) return found;
      throw error;
    });
  }

  /** Gives notes for the step. */
  async complete(run: Run, destination: Destination): Promise<string[]> {
    const { forge, pull } = destination;
    if (run.repair) {
      const record = await this.description.of(run);
      const body = withRecord((await forge.pull(pull.number)).body, record);
      if (body && body.length <= MAX_BODY_CHARACTERS) await forge.editPull(pull.number, body);
      else await upsertComment(forge, pull.number, `${run.id}:record`, record);
      await upsertComment(forge, pull.number, `${run.id}:replies`, await this.description.repliesOf(run));
    }
    return this.evidence.publish(run, destination);
  }
}
