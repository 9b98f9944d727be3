import { IDEMPOTENCY_HEADER, idempotencyKeySchema } from '@andon/protocol';
import { hasTaken, type Run } from '@andon/run';
import { Database, readRun } from '@andon/store';
import { createParamDecorator, Injectable, type ExecutionContext } from '@nestjs/common';
import type { Request } from 'express';
import { digestOf } from './access/bearer-secret';
import { signedIn } from './access/caller';
import { ApiError, parseRequest } from './api-error';
import { Marks } from './intake/marks';

/** The run that a request starts or moves, and the stop that it replies to. */
export interface Aim {
  runId: string;
  halt?: number;
}

/** A request that may arrive more than once. */
export interface Repeatable {
  /** Goes into the event that the request causes. */
  requestKey: string;
  /** Call it just before the command is sent. Every copy of the request gets the aim of the first. */
  settle(aim: Aim): Promise<Aim>;
}

/** The digest of the caller and their Idempotency-Key, so that no caller can use or spoil another's. */
export const RequestKey = createParamDecorator((_: unknown, context: ExecutionContext): string | undefined => {
  const request = context.switchToHttp().getRequest<Request>();
  const key = parseRequest(idempotencyKeySchema.optional(), request.get(IDEMPOTENCY_HEADER));
  // The standard writes the key in quotes, and most clients do not.
  return key && digestOf(JSON.stringify([signedIn(request).actor, key.replace(/^"(.+)"$/, '$1')]));
});

/** Makes the copies of a request one command. They all aim at one run, whose log says whether it has taken it. */
@Injectable()
export class Idempotency {
  private readonly underWay = new Map<string, Promise<Run>>();

  constructor(
    private readonly database: Database,
    private readonly marks: Marks,
  ) {}

  /** `content` is all that the request asks for. */
  once(requestKey: string | undefined, content: unknown, work: (request?: Repeatable) => Promise<Run>): Promise<Run> {
    if (!requestKey) return work();
    const digest = digestOf(JSON.stringify(content));
    // A copy of a slow request waits for it, rather than clone the repository again.
    const name = requestKey + digest;
    const run =
      this.underWay.get(name) ?? this.perform(requestKey, digest, work).finally(() => this.underWay.delete(name));
    this.underWay.set(name, run);
    return run;
  }

  private async perform(requestKey: string, digest: string, work: (request: Repeatable) => Promise<Run>): Promise<Run> {
    const mark = `request ${requestKey}`;
    const settle = async (aim: Aim): Promise<Aim> =>
      aimIn(await this.marks.setOnce(mark, JSON.stringify({ digest, aim })), digest);
    const taken = async (): Promise<Run | undefined> => {
      const stored = await this.marks.get(mark);
      const run = stored ? await readRun(this.database, aimIn(stored, digest).runId) : undefined;
      return run && hasTaken(run, requestKey) ? run : undefined;
    };
    // A copy on another replica may have won meanwhile, or the engine's answer was lost.
    const despite = async (error: unknown): Promise<Run> => {
      const run = await taken();
      if (!run) throw error;
      return run;
    };
    return (await taken()) ?? work({ requestKey, settle }).catch(despite);
  }
}

function aimIn(stored: string, digest: string): Aim {
  const first = JSON.parse(stored) as { digest: string; aim: Aim };
  if (first.digest === digest) return first.aim;
  const message = `This ${IDEMPOTENCY_HEADER} came with a different request, for ${first.aim.runId}. Use a new key.`;
  throw new ApiError(422, 'idempotency_key_reused', message);
}
