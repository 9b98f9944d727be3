import { eventViewSchema, type EventView } from '@andon/protocol';
import { z } from 'zod';
import { parseJson } from './envelope';

export type Line =
  | { kind: 'event'; event: EventView }
  | { kind: 'checkpoint' | 'end'; envelope: unknown }
  | { kind: 'refusal'; message: string }
  | { kind: 'unreadable' };

/** Strict, so that nothing can ride unsigned beside an envelope. */
const ownLineSchema = z.union([
  z.strictObject({ checkpoint: z.looseObject({}) }),
  z.strictObject({ end: z.looseObject({}) }),
  z.strictObject({ refusal: z.string() }),
]);

function readLine(text: string): Line {
  const value = parseJson(text.trim());
  // The value itself goes on: the schema's copy would lack any field that someone added.
  if (eventViewSchema.safeParse(value).success) return { kind: 'event', event: value as EventView };
  const { data } = ownLineSchema.safeParse(value);
  if (!data) return { kind: 'unreadable' };
  if ('refusal' in data) return { kind: 'refusal', message: data.refusal };
  return 'end' in data ? { kind: 'end', envelope: data.end } : { kind: 'checkpoint', envelope: data.checkpoint };
}

/** Reads an export once. A loop that stops early leaves the rest for the next loop. */
export class Lines implements AsyncIterable<Line> {
  /** Of the line that was read last. */
  number = 0;
  private readonly source: AsyncIterator<string>;

  constructor(texts: AsyncIterable<string>) {
    this.source = texts[Symbol.asyncIterator]();
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Line> {
    for (let next = await this.source.next(); !next.done; next = await this.source.next()) {
      this.number += 1;
      if (/\S/.test(next.value)) yield readLine(next.value);
    }
  }
}
