import { CHECKPOINT, entryOf, eventOf, nameOf, sameHead, type Checkpoint, type Leaf, type LogHead } from './checkpoint';
import { unseal } from './envelope';
import { Lines } from './export-line';
import type { PublicKey } from './keys';
import { Rejection } from './rejection';

export interface EarlierFile {
  name: string;
  lines: AsyncIterable<string>;
}

/**
 * Holds an export against the checkpoints that an auditor kept. It needs nothing of the server, so it exposes a
 * rewritten log even when the signer has been made to sign it.
 */
export class EarlierCheckpoints {
  /** How many events, from the first on, the file has vouched for. */
  confirmed = 0;
  private next?: Checkpoint;
  private readonly lines: Lines;

  private constructor(
    private readonly file: EarlierFile,
    private readonly key: PublicKey,
  ) {
    this.lines = new Lines(file.lines);
  }

  static async open(file: EarlierFile, key: PublicKey): Promise<EarlierCheckpoints> {
    const earlier = new EarlierCheckpoints(file, key);
    await earlier.advance();
    if (!earlier.next) throw new Rejection('bad_earlier', `${file.name} holds no checkpoint.`);
    return earlier;
  }

  /** Call it for each event, with the head that the event leads to. */
  async follow(leaf: Leaf, logHead: LogHead): Promise<void> {
    const entry = this.entryAt(logHead.size);
    if (entry && entry !== entryOf(leaf)) throw this.contradiction('is changed or gone', entry);
    while (this.next?.to.size === logHead.size) {
      if (!sameHead(this.next.to, logHead)) throw this.contradiction('differs, or some are gone');
      this.confirmed = logHead.size;
      await this.advance();
    }
  }

  finish({ size }: LogHead): void {
    if (this.next) throw this.contradiction('is missing: the export ends before it', this.entryAt(size + 1));
  }

  private entryAt(size: number): string | undefined {
    return this.next?.events[size - this.next.from.size - 1];
  }

  private contradiction(how: string, entry?: string): Rejection {
    const event = entry === undefined ? undefined : eventOf(entry);
    const what = event ? nameOf(event) : `one of the first ${this.next?.to.size} events`;
    const message = `The log contradicts ${this.file.name}: ${what}, signed at ${this.next?.at}, ${how}.`;
    return new Rejection('contradicts_earlier', message, event);
  }

  private async advance(): Promise<void> {
    const refuse = (problem: string): Rejection =>
      new Rejection('bad_earlier', `Line ${this.lines.number} of ${this.file.name} ${problem}.`);
    this.next = undefined;
    for await (const line of this.lines) {
      if (line.kind === 'unreadable') throw refuse('is no line of an export');
      if (line.kind !== 'checkpoint') continue;
      const opened = unseal(CHECKPOINT, line.envelope, this.key);
      if ('problem' in opened) throw refuse(opened.problem);
      if (opened.content.to.size < this.confirmed) throw refuse('covers fewer events than a checkpoint before it');
      this.next = opened.content;
      return;
    }
  }
}
