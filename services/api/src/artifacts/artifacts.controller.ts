import { knownBasesSchema, type KnownBases } from '@andon/protocol';
import { hashSchema } from '@andon/run';
import { Recorder } from '@andon/run-requests';
import { ArtifactStore, RunListRepository } from '@andon/store';
import { Controller, Get, Param, Post, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { ApiError } from '../http/api-error';
import { Actor, Route } from '../http/route';

const MAX_UPLOAD_BYTES = 4 * 2 ** 30;
const BYTES = 'application/octet-stream';

@Controller('api')
export class ArtifactsController {
  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly runs: RunListRepository,
    private readonly recorder: Recorder,
  ) {}

  @Post('artifacts')
  @Route({ tier: 'operator', summary: 'Store content', body: 'bytes', reply: z.object({ hash: hashSchema }) })
  async upload(@Req() request: Request, @Actor() actor: string): Promise<{ hash: string }> {
    if (request.headers['content-type'] !== BYTES)
      throw new ApiError(415, 'bad_request', `Send the content as ${BYTES}.`);
    const hash = await this.artifacts.put(bounded(request));
    await this.recorder.record({ type: 'artifact.uploaded', actor, data: { artifact: hash } });
    return { hash };
  }

  @Get('artifacts/:hash')
  @Route({ tier: 'viewer', summary: 'Read content', reply: 'bytes' })
  async download(@Param('hash', { schema: hashSchema }) hash: string, @Res() response: Response): Promise<void> {
    // Once the body has begun, it can no longer say that the artifact is missing or purged.
    await this.artifacts.chunksOf(hash);
    await pipeline(this.artifacts.read(hash), response.type(BYTES));
  }

  @Get('repositories/:key/bases')
  @Route({ tier: 'viewer', summary: 'Base commits that are already stored', reply: knownBasesSchema })
  bases(@Param('key', { schema: hashSchema }) key: string): Promise<KnownBases> {
    return this.runs.knownBases(key);
  }
}

async function* bounded(content: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let bytes = 0;
  for await (const piece of content) {
    bytes += piece.length;
    if (bytes > MAX_UPLOAD_BYTES)
      throw new ApiError(413, 'too_large', 'The repository is over 4 GiB. Run from a shallow clone of it.');
    yield piece;
  }
}
