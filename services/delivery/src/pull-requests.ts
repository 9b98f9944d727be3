import { MAX_BODY_CHARACTERS, putComment, unlinked, type Forge, type Pull } from '@andon/forge';
import type { Remote } from '@andon/git';
import { titleOf } from '@andon/protocol';
import type { Run } from '@andon/run';
import { Texts } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { Description } from './description';
import { EvidenceComment } from './evidence/evidence-comment';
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
    const title = unlinked(titleOf(await this.texts.read(run.ticket)));
    const body = recordBlock(await this.description.of(run));
    return forge.openPull({ branch: run.branch, baseBranch, title, body }).catch(async (error: unknown) => {
      // It may exist although its response was lost.
      const found = await forge.findPull(run.branch);
      if (found) return found;
      throw error;
    });
  }

  /** Gives notes for the step. */
  async complete(run: Run, { forge, remote, pull }: { forge: Forge; remote: Remote; pull: Pull }): Promise<string[]> {
    if (run.repair) {
      const record = await this.description.of(run);
      const body = withRecord((await forge.pull(pull.number)).body, record);
      if (body && body.length <= MAX_BODY_CHARACTERS) await forge.editPull(pull.number, body);
      else await putComment(forge, pull.number, `${run.id}:record`, record);
      await putComment(forge, pull.number, `${run.id}:replies`, await this.description.repliesOf(run));
    }
    return this.evidence.publish(run, {
      number: pull.number,
      isPublic: (await forge.facts()).isPublic,
      publicUrl: run.target?.publicUrl,
      comment: (key, body) => putComment(forge, pull.number, key, body),
      fileUrl: (commit, path) => forge.fileUrl(commit, path),
      git: () => remote.signedIn(),
    });
  }
}
