import { checkLink, EVIDENCE_KEY, mediaTypeOf } from '@andon/browser/evidence';
import { ArtifactStore, EventRepository } from '@andon/store';
import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { StoredCredentials } from '../access/stored-credentials';
import { ApiError } from '../http/api-error';
import { Route } from '../http/route';

const LONGEST_CACHE_SECONDS = 3600;

const querySchema = z.object({
  expires: z
    .string()
    .regex(/^[1-9]\d{0,11}$/)
    .describe('In seconds since 1970.'),
  signature: z.string(),
});

/** The pictures in a pull request's comment, which a forge fetches without any credential. */
@Controller('api/evidence')
export class EvidenceController {
  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly credentials: StoredCredentials,
    private readonly events: EventRepository,
  ) {}

  @Get(':runId/:artifact')
  @Route({ tier: 'open', summary: "One of a run's pictures, by a signed link", query: querySchema, reply: 'bytes' })
  async picture(
    @Param('runId') runId: string,
    @Param('artifact') artifact: string,
    @Query() query: unknown,
    @Res() response: Response,
  ): Promise<void> {
    const { expires = '0', signature = '' } = { ...querySchema.safeParse(query).data };
    const link = { runId, artifact, expires: Number(expires), signature };
    const standing = checkLink((await this.credentials.environment())[EVIDENCE_KEY], link, Date.now());
    if (standing === 'altered') throw new ApiError(403, 'bad_signature', 'This link is not one that Andon made.');
    if (standing === 'expired')
      throw new ApiError(410, 'link_expired', `This link has expired. The console shows the pictures of ${runId}.`);

    // Even the key opens nothing but pictures: no ticket, log or bundle.
    const run = await this.events.readRun(runId);
    const isEvidence = run?.steps.some(({ result }) => result?.evidence?.some((one) => one.artifact === artifact));
    const content = isEvidence ? await buffer(this.artifacts.read(artifact)) : undefined;
    const mediaType = content && mediaTypeOf(content);
    if (!mediaType) throw new ApiError(404, 'not_found', `${runId} has no such picture.`);

    const seconds = Math.min(LONGEST_CACHE_SECONDS, Math.floor(link.expires - Date.now() / 1000));
    response
      .set({
        'Content-Type': mediaType,
        'Content-Security-Policy': "default-src 'none'; media-src 'self'",
        'Cross-Origin-Resource-Policy': 'cross-origin',
        'Cache-Control': `private, max-age=${Math.max(0, seconds)}`,
      })
      .end(content);
  }
}
