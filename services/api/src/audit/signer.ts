import { differenceFrom, sameMark, spanOf, START, type Place, type Restart } from '@andon/audit';
import { Injectable } from '@nestjs/common';
import { Contradiction, findingOf } from './contradiction';
import { SPAN_EVENTS } from './log-cursor';
import { SignedLog, type Signed, type Stored } from './signed-log';
import { SignerMemory, type Recollection } from './signer-memory';

/** Each signing reads this many older events again, so that it costs the same on a log of any size. */
const PATROL_EVENTS = 1000;

/**
 * Extends the checkpoints over new events. Each continues the root of the one before, never a root computed from the
 * database, so no signature comes to vouch for an altered past even before the alteration is found.
 */
@Injectable()
export class Signer {
  /** The newest checkpoint, as of the last signing that found nothing wrong. */
  last?: Signed;
  /** A long backlog is left for the next start. */
  stopping = false;
  private patrol = { epoch: 1, from: START };
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly log: SignedLog,
    private readonly memory: SignerMemory,
  ) {}

  /** Covers every event that is committed by now. Throws a Contradiction, and signs nothing, if the log has changed. */
  sign(): Promise<Signed | undefined> {
    return this.inTurn(async () => {
      this.last = undefined;
      for (;;) {
        // The memory is read first, so that another replica's signing cannot put it ahead of the database.
        const recalled = await this.memory.recall();
        const stored = await this.log.newest();
        for (const recollection of recalled) await this.requireKept(recollection, stored);
        const head = stored && (await this.requireSound(stored));

        const { signed = head, overtaken } = await this.extend(head?.checkpoint.epoch ?? 1, head?.checkpoint.to);
        if (signed && recalled.some(({ line }) => line !== signed.line)) await this.memory.remember(signed.line);
        if (!overtaken) return (this.last = signed);
      }
    });
  }

  /** Reads the whole log, where a signing reads a part. */
  async findContradiction(): Promise<Contradiction | undefined> {
    const found = await this.sign().then(() => undefined, findingOf);
    const newest = await this.log.newest();
    if (found || !newest) return found;
    for await (const { contradiction } of this.log.spans(newest, START)) {
      if (contradiction) return new Contradiction(contradiction);
    }
    return undefined;
  }

  /** Sends the patrol to where someone else found a contradiction. It stays there, and so signing stays stopped. */
  suspect(epoch: number, from: Place): Promise<unknown> {
    return this.inTurn(() => Promise.resolve((this.patrol = { epoch, from })));
  }

  /** Opens a new epoch over the log as it now is. Every later export says so, under the signature. */
  restart(restart: Restart): Promise<void> {
    return this.inTurn(async () => {
      const known = [await this.log.newest(), ...(await this.memory.recall()).map(({ checkpoint }) => checkpoint)];
      const epoch = Math.max(1, ...known.map((each) => each?.epoch ?? 1)) + 1;
      const { signed } = await this.extend(epoch, START, restart);
      if (signed) await this.memory.remember(signed.line);
    });
  }

  private async extend(epoch: number, from = START, restart?: Restart): Promise<{ signed?: Signed; overtaken?: true }> {
    let signed: Signed | undefined;
    for (;;) {
      const events = await this.log.eventsAfter(signed?.checkpoint.to ?? from);
      if (events.length === 0) return { signed };
      const span = spanOf(signed?.checkpoint.to ?? from, events);
      const added = await this.log.add({ epoch, at: new Date().toISOString(), ...span, ...(!signed && { restart }) });
      if (!added) return { signed, overtaken: true };
      signed = added;
      if (events.length < SPAN_EVENTS || this.stopping) return { signed };
    }
  }

  private async requireKept({ place, line, checkpoint }: Recollection, newest: Stored | undefined): Promise<void> {
    if (line === undefined) return;
    if (!checkpoint) throw new Contradiction(`the last checkpoint in ${place} is damaged`);
    // The caller goes on to check the signature of the newest, which only a restart can have put in a later epoch.
    if (newest && newest.epoch > checkpoint.epoch) return;
    const kept = await this.log.covering(checkpoint.epoch, checkpoint.to.position);
    if (kept && 'problem' in kept) throw new Contradiction(`a stored checkpoint ${kept.problem}`);
    if (kept && sameMark(kept.content.to, checkpoint.to)) return;
    throw new Contradiction(
      `the database has lost the checkpoint of ${checkpoint.at} over ${checkpoint.to.size} events, which ${place} remembers`,
    );
  }

  private async requireSound(newest: Stored): Promise<Signed> {
    if ('problem' in newest) throw new Contradiction(`a stored checkpoint ${newest.problem}`);
    const checkpoint = newest.content;
    const difference = differenceFrom(checkpoint, await this.log.eventsUnder(checkpoint));
    if (difference) throw new Contradiction(difference);
    await this.walkPatrol(newest);
    return { checkpoint, line: newest.line };
  }

  private async walkPatrol(newest: Stored): Promise<void> {
    const { epoch } = newest;
    const start = this.patrol.epoch === epoch ? this.patrol.from : START;
    for await (const { from, contradiction } of this.log.spans(newest, start)) {
      this.patrol = { epoch, from };
      if (contradiction) throw new Contradiction(contradiction);
      if (from.size - start.size >= PATROL_EVENTS) return;
    }
    this.patrol = { epoch, from: START };
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }
}
