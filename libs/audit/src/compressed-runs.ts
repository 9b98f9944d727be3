import type { Run } from '@andon/run';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { RunStates } from './replay';

/** Any run may go on later, so none can be forgotten. All but the most recently active are kept compressed. */
export class CompressedRuns implements RunStates {
  private readonly open = new Map<string, Run>();
  private readonly packed = new Map<string, string>();
  /** The first run to be packed. Others repeat most of its workflow and settings. */
  private dictionary?: Buffer;

  constructor(private readonly mostOpen = 500) {}

  get(runId: string): Run | undefined {
    const packed = this.packed.get(runId);
    if (packed === undefined) return this.open.get(runId);
    const json = inflateRawSync(Buffer.from(packed, 'latin1'), { dictionary: this.dictionary });
    return JSON.parse(json.toString()) as Run;
  }

  set(runId: string, run: Run): void {
    this.packed.delete(runId);
    this.open.delete(runId);
    this.open.set(runId, run);
    if (this.open.size <= this.mostOpen) return;

    const [oldestId, oldest] = this.open.entries().next().value as [string, Run];
    const json = Buffer.from(JSON.stringify(oldest));
    this.dictionary ??= json;
    // As a string, because the buffer is a slice of one many times its size.
    this.packed.set(oldestId, deflateRawSync(json, { dictionary: this.dictionary }).toString('latin1'));
    this.open.delete(oldestId);
  }
}
