import { differenceFrom, nameOf, seal, STATEMENT, statementOf, type Envelope, type EventName } from '@andon/audit';
import { RequestRefusal } from '@andon/run-requests';
import { EventRepository } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { Contradiction } from './contradiction';
import { Signer } from './signer';

/** Statements are not stored: each follows from the signed log, and Ed25519 gives it the same bytes every time. */
@Injectable()
export class Attestations {
  constructor(
    private readonly events: EventRepository,
    private readonly signer: Signer,
  ) {}

  /** Nothing about `readied` is taken on trust: the signed log must hold that event, and the run must bear it out. */
  async attest(readied: EventName & { position: number }): Promise<Envelope> {
    const { log, key } = this.signer;
    const uncovered = new Contradiction(`no sound checkpoint covers ${nameOf(readied)}`);
    const head = await this.signer.sign();
    const stored = head && (await log.covering(head.checkpoint.epoch, readied.position));
    if (!stored || 'problem' in stored) throw uncovered;
    const signed = await log.eventsUnder(stored.content);
    const difference = differenceFrom(stored.content, signed);
    if (difference) throw new Contradiction(difference);

    // The signed event's hash stands for all of the run before it, which `statementOf` checks.
    const events = (await this.events.readStream(readied.stream)).slice(0, readied.seq);
    if (!signed.some(({ hash }) => hash === events.at(-1)?.hash)) throw uncovered;
    const statement = statementOf(events);
    if ('content' in statement) return seal(STATEMENT, statement.content, key);
    const message = `${statement.problem} Verify an export with \`andon audit verify\`.`;
    throw new RequestRefusal('conflict', 'not_attestable', message);
  }
}
