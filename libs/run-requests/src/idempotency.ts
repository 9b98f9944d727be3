import { IDEMPOTENCY_HEADER } from '@andon/protocol';
import { hasRequestKey, type Run } from '@andon/run';
import { BookmarkRepository, EventRepository } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { hash } from 'node:crypto';
import { RequestRefusal } from './refusal';

/** The run that a request starts or moves, and the stop that it replies to. */
export interface RequestTarget {
  runId: string;
  halt?: number;
}

/** A request that may arrive more than once. */
export interface Repeatable {
  /** Goes into the event that the request causes. */
  requestKey: string;
  /** Of all that the request asks for. */
  digest: string;
}

export interface Sender {
  actor: string;
  repeatable?: Repeatable;
}

/** Makes the copies of a request one command. They all go to one run, whose log says whether it has taken it. */
@Injectable()
export class Idempotency {
  private readonly underWay = new Map<string, Promise<Run>>();

  constructor(
    private readonly bookmarks: BookmarkRepository,
    private readonly events: EventRepository,
  ) {}

  /** `content` is all that the request asks for. */
  once(requestKey: string | undefined, content: unknown, work: (request?: Repeatable) => Promise<Run>): Promise<Run> {
    if (!requestKey) return work();
    const request = { requestKey, digest: hash('sha256', JSON.stringify(content)) };
    // A copy of a slow request waits for it, rather than clone the repository again.
    const name = requestKey + request.digest;
    const run = this.underWay.get(name) ?? this.perform(request, work).finally(() => this.underWay.delete(name));
    this.underWay.set(name, run);
    return run;
  }

  /** Call it just before the command is sent. Every copy of the request gets the target of the first. */
  async settle(request: Repeatable | undefined, target: RequestTarget): Promise<RequestTarget> {
    if (!request) return target;
    const own = JSON.stringify({ digest: request.digest, aim: target });
    return targetIn(await this.bookmarks.setOnce(keyOf(request), own), request);
  }

  private async perform(request: Repeatable, work: (request: Repeatable) => Promise<Run>): Promise<Run> {
    try {
      return (await this.runThatTook(request)) ?? (await work(request));
    } catch (error) {
      // A copy on another replica may have won meanwhile, or the answer was lost.
      const run = await this.runThatTook(request);
      if (!run) throw error;
      return run;
    }
  }

  private async runThatTook(request: Repeatable): Promise<Run | undefined> {
    const stored = await this.bookmarks.get(keyOf(request));
    const run = stored ? await this.events.readRun(targetIn(stored, request).runId) : undefined;
    return run && hasRequestKey(run, request.requestKey) ? run : undefined;
  }
}

const keyOf = ({ requestKey }: Repeatable): string => `request ${requestKey}`;

function targetIn(stored: string, { digest }: Repeatable): RequestTarget {
  const first = JSON.parse(stored) as { digest: string; aim: RequestTarget };
  if (first.digest === digest) return first.aim;
  const message = `This ${IDEMPOTENCY_HEADER} came with a different request, for ${first.aim.runId}. Use a new key.`;
  throw new RequestRefusal('unusable', 'idempotency_key_reused', message);
}
