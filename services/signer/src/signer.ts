import {
  CHECKPOINT,
  checkpointLine,
  differenceFrom,
  END,
  sameHead,
  seal,
  SignedLog,
  SPAN_EVENTS,
  spanOf,
  START,
} from '@andon/audit';
import type { Checkpoint, ExportPlan, Place, Restart, SigningKey, StoredCheckpoint } from '@andon/audit';
import { RequestRefusal } from '@andon/run-requests';
import { CheckpointRepository } from '@andon/store';
import { Inject, Injectable } from '@nestjs/common';
import { setFlagsFromString } from 'node:v8';
import pLimit from 'p-limit';
import { asContradiction, Contradiction } from './contradiction';
import { LastCheckpointStore, type CheckpointCopy } from './last-checkpoint-store';
import { SIGNING_KEY } from './signing-key';

interface Signed {
  checkpoint: Checkpoint;
  /** As it stands in an export. */
  line: string;
}

/** Each signing reads this many older events again, so that it costs the same on a log of any size. */
const RECHECK_EVENTS = 1000;
const STOPPING = 'The signer service is stopping, and leaves the rest of the log for the next one.';

/**
 * Extends the checkpoints over new events. Each continues the root of the one before, never a root computed from the
 * database, so no signature comes to vouch for an altered past even before the alteration is found.
 */
@Injectable()
export class Signer {
  /** The newest checkpoint, as of the last signing that found nothing wrong. */
  last?: Signed;
  readonly log: SignedLog;
  /** Where the next rereading of older events starts. */
  private recheck = { epoch: 1, from: START };
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly checkpoints: CheckpointRepository,
    @Inject(SIGNING_KEY) readonly key: SigningKey,
    private readonly copies: LastCheckpointStore,
    private readonly stopping: AbortSignal,
  ) {
    this.log = new SignedLog(checkpoints, key.public);
  }

  /** Covers every event that is committed by now. Throws a Contradiction, and signs nothing, if the log has changed. */
  sign(): Promise<Signed | undefined> {
    return this.inTurn(async () => {
      this.last = undefined;
      for (;;) {
        // The copies are read first, so that another replica's signing cannot put them ahead of the database.
        const copies = await this.copies.read();
        const stored = await this.log.newest();
        for (const copy of copies) await this.requireKept(copy, stored);
        const head = stored && (await this.requireSound(stored));

        const { signed = head, overtaken } = await this.extend(head?.checkpoint.epoch ?? 1, head?.checkpoint.to);
        if (signed && copies.some(({ line }) => line !== signed.line)) await this.copies.write(signed.line);
        if (!overtaken) return (this.last = signed);
      }
    });
  }

  /** Signs what is new. The end vouches only for the signed root, which no export of an altered log leads to. */
  async planExport(): Promise<ExportPlan> {
    const [at, publicKey] = [new Date().toISOString(), this.key.public.pem];
    const head = await this.sign().catch(asContradiction);
    if (head instanceof Contradiction) {
      const newest = await this.log.newest();
      const last = newest && { epoch: newest.epoch, firstEvent: newest.firstEvent };
      return { publicKey, last, lastLine: { refusal: head.message } };
    }
    const { epoch = 1, from, to: { size, root } = START } = { ...head?.checkpoint };
    const last = from && { epoch, firstEvent: from.size + 1 };
    return { publicKey, last, lastLine: { end: seal(END, { epoch, at, size, root }, this.key) } };
  }

  /** Reads the whole log, where a signing reads a part. */
  async findContradiction(): Promise<Contradiction | undefined> {
    const found = await this.sign().then(() => undefined, asContradiction);
    const newest = await this.log.newest();
    if (found || !newest) return found;
    for await (const { contradiction } of this.log.spans(newest, START)) {
      if (contradiction) return new Contradiction(contradiction);
    }
    return undefined;
  }

  /** Moves the rereading to where someone else found a contradiction. It stays there, and so signing stays stopped. */
  suspect(epoch: number, from: Place): Promise<unknown> {
    return this.inTurn(() => Promise.resolve((this.recheck = { epoch, from })));
  }

  /** Opens a new epoch over the log as it now is. Every later export says so, under the signature. */
  restart(restart: Restart): Promise<void> {
    return this.inTurn(async () => {
      const known = [await this.log.newest(), ...(await this.copies.read()).map(({ checkpoint }) => checkpoint)];
      const epoch = Math.max(1, ...known.map((each) => each?.epoch ?? 1)) + 1;
      const { signed } = await this.extend(epoch, START, restart);
      if (signed) await this.copies.write(signed.line);
    });
  }

  private async extend(epoch: number, from = START, restart?: Restart): Promise<{ signed?: Signed; overtaken?: true }> {
    let signed: Signed | undefined;
    for (;;) {
      const events = await this.log.eventsAfter(signed?.checkpoint.to ?? from);
      if (events.length === 0) return { signed };
      const span = spanOf(signed?.checkpoint.to ?? from, events);
      const added = await this.add({ epoch, at: new Date().toISOString(), ...span, ...(!signed && { restart }) });
      if (!added) return { signed, overtaken: true };
      signed = added;
      if (events.length < SPAN_EVENTS) return { signed };
      if (this.stopping.aborted) throw new RequestRefusal('unavailable', 'signer_unreachable', STOPPING);
      // By default V8 lets garbage grow to several times what is live, and a backlog makes little else.
      setFlagsFromString('--heap-growing-percent=30');
    }
  }

  /** Gives nothing if another replica has signed from the same place first. */
  private async add(checkpoint: Checkpoint): Promise<Signed | undefined> {
    const { epoch, from, to } = checkpoint;
    const envelope = seal(CHECKPOINT, checkpoint, this.key);
    const row = { epoch, firstEvent: from.size + 1, lastPosition: to.position, envelope: JSON.stringify(envelope) };
    return (await this.checkpoints.add(row)) ? { checkpoint, line: checkpointLine(envelope) } : undefined;
  }

  private async requireKept(
    { place, line, checkpoint }: CheckpointCopy,
    newest: StoredCheckpoint | undefined,
  ): Promise<void> {
    if (line === undefined) return;
    if (!checkpoint) throw new Contradiction(`the last checkpoint in ${place} is damaged`);
    // The caller goes on to check the signature of the newest, which only a restart can have put in a later epoch.
    if (newest && newest.epoch > checkpoint.epoch) return;
    const kept = await this.log.covering(checkpoint.epoch, checkpoint.to.position);
    if (kept && 'problem' in kept) throw new Contradiction(`a stored checkpoint ${kept.problem}`);
    if (kept && sameHead(kept.content.to, checkpoint.to)) return;
    throw new Contradiction(
      `the database has lost the checkpoint of ${checkpoint.at} over ${checkpoint.to.size} events, which ${place} remembers`,
    );
  }

  private async requireSound(newest: StoredCheckpoint): Promise<Signed> {
    if ('problem' in newest) throw new Contradiction(`a stored checkpoint ${newest.problem}`);
    const checkpoint = newest.content;
    const difference = differenceFrom(checkpoint, await this.log.eventsUnder(checkpoint));
    if (difference) throw new Contradiction(difference);
    await this.recheckOlder(newest);
    return { checkpoint, line: newest.line };
  }

  private async recheckOlder(newest: StoredCheckpoint): Promise<void> {
    const { epoch } = newest;
    const start = this.recheck.epoch === epoch ? this.recheck.from : START;
    for await (const { from, contradiction } of this.log.spans(newest, start)) {
      this.recheck = { epoch, from };
      if (contradiction) throw new Contradiction(contradiction);
      if (from.size - start.size >= RECHECK_EVENTS) return;
    }
    this.recheck = { epoch, from: START };
  }
}
