import { EVIDENCE_KEY, signedPath } from '@andon/browser/evidence';
import { upsertComment, type Forge, type Pull } from '@andon/forge';
import type { Remote } from '@andon/git';
import { type Evidence, type Run, stepsSinceLastWrite } from '@andon/run';
import { evidenceSettingsSchema } from '@andon/settings';
import { Credentials } from '@andon/service';
import { changeOf } from '@andon/step';
import { ArtifactStore } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { type Hosting, renderEvidence } from './gallery';
import { commitPictures, pathOf } from './orphan-branch';

const DAY_SECONDS = 86_400;

export type Destination = { forge: Forge; remote: Remote; pull: Pull };

/** The one comment that shows a pull request's readers the running product. A repair rewrites it. */
@Injectable()
export class EvidenceComment {
  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly credentials: Credentials,
  ) {}

  /** Gives notes for the step. It is safe to repeat. */
  async publish(run: Run, destination: Destination): Promise<string[]> {
    const { commit } = changeOf(run);
    const reviews = stepsSinceLastWrite(run)
      .filter((step) => step.outcome === 'passed' && step.commit === commit)
      .map(({ node, result }) => ({ node, evidence: result?.evidence ?? [] }))
      .filter(({ evidence }) => evidence.length > 0);
    if (reviews.length === 0) return [];

    const pictures = reviews.flatMap(({ evidence }) => evidence);
    const hosting = await this.host(run, pictures, destination);
    await upsertComment(
      destination.forge,
      destination.pull.number,
      'evidence',
      renderEvidence({ runId: run.id, commit, reviews, hosting }),
    );
    return 'refusal' in hosting ? [`The pull request shows no screenshots. ${hosting.refusal}`] : [];
  }

  private async host(run: Run, pictures: Evidence[], { forge, remote }: Destination): Promise<Hosting> {
    const { images: usual, linkDays, branch } = evidenceSettingsSchema.parse(run.settings.evidence ?? {});
    const { images = usual, allowPublicBranch = false } = { ...run.settings.review?.evidence };
    if (images === 'none') return { refusal: '`evidence.images` is `none`.' };
    if (images === 'links') return this.links(run, pictures, linkDays);

    if ((await forge.info()).isPublic && !allowPublicBranch) {
      return { refusal: 'The repository is public, and the project does not set `evidence.allowPublicBranch`.' };
    }
    const pushed = await commitPictures(remote, { branch, runId: run.id, pictures }, this.artifacts);
    if ('refusal' in pushed) return pushed;
    const urls = new Map<string, string>();
    for (const picture of pictures) urls.set(picture.artifact, await forge.fileUrl(pushed.commit, pathOf(picture)));
    return { urls };
  }

  private async links({ id, target }: Run, pictures: Evidence[], days: number): Promise<Hosting> {
    const publicUrl = target?.publicUrl;
    if (!publicUrl)
      return { refusal: 'Links need `publicUrl` in config.yaml. Set it, or choose `evidence.images: branch`.' };
    const key = (await this.credentials.environment())[EVIDENCE_KEY];
    if (!key) return { refusal: 'No API answered with the key that signs links.' };
    const expires = Math.ceil(Date.now() / 1000 + days * DAY_SECONDS);
    const urlOf = (artifact: string): string =>
      publicUrl.replace(/\/+$/, '') + signedPath(key, { runId: id, artifact, expires });
    return {
      urls: new Map(pictures.map(({ artifact }) => [artifact, urlOf(artifact)])),
      until: new Date(expires * 1000),
    };
  }
}
