import { hashSchema } from '@andon/run';
import { z } from 'zod';
import type { PayloadKind } from './envelope';
import { sha256 } from './event-hash';

/** A place in the log, in the order of commit. `root` depends on every event up to it, in every stream. */
const headSchema = z.object({ size: z.int().nonnegative(), root: hashSchema });
export type LogHead = z.infer<typeof headSchema>;

/** `position` is the database's own, and tells the signer where to read on. */
export const placeSchema = headSchema.extend({ position: z.int() });
export type Place = z.infer<typeof placeSchema>;

export const START: Place = { size: 0, root: '0'.repeat(64), position: Number.MIN_SAFE_INTEGER };

export const restartSchema = z.object({ actor: z.string(), reason: z.string(), contradiction: z.string() });
export type Restart = z.infer<typeof restartSchema>;

const checkpointSchema = z.object({
  epoch: z.int().positive(),
  at: z.string(),
  from: placeSchema,
  to: placeSchema,
  /** One entry for each event in between. The root proves them; these let a verifier name the one that differs. */
  events: z.array(z.string()).min(1),
  /** On the first checkpoint of each later epoch: who had the log signed anew, and why. */
  restart: restartSchema.optional(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

/** The last line of an export. Without it, an export could be cut short at any checkpoint. */
const endSchema = headSchema.extend({ epoch: z.int().positive(), at: z.string() });
export type End = z.infer<typeof endSchema>;

export const CHECKPOINT: PayloadKind<Checkpoint> = {
  payloadType: 'application/vnd.andon.checkpoint.v1+json',
  schema: checkpointSchema,
};
export const END: PayloadKind<End> = { payloadType: 'application/vnd.andon.export-end.v1+json', schema: endSchema };

export interface EventName {
  stream: string;
  seq: number;
}

export interface Leaf extends EventName {
  hash: string;
}

export const nameOf = ({ stream, seq }: EventName): string => `event ${seq} of ${stream}`;

export const entryOf = ({ stream, seq, hash }: Leaf): string => `${stream} ${seq} ${hash.slice(0, 12)}`;

export function eventOf(entry: string): EventName {
  const words = entry.split(' ');
  return { stream: words.slice(0, -2).join(' '), seq: Number(words.at(-2)) };
}

export const extend = ({ size, root }: LogHead, { hash }: Leaf): LogHead => ({
  size: size + 1,
  root: sha256(root + hash),
});

export const sameHead = (first: LogHead, second: LogHead): boolean =>
  first.size === second.size && first.root === second.root;

/** The part of a checkpoint that follows from the events after `from`. */
export function spanOf(
  from: Place,
  leaves: readonly (Leaf & { position: number })[],
): Pick<Checkpoint, 'from' | 'to' | 'events'> {
  const position = leaves.at(-1)?.position ?? from.position;
  return { from, to: { ...leaves.reduce<LogHead>(extend, from), position }, events: leaves.map(entryOf) };
}

/** How the events that now stand in a checkpoint's span differ from those that it signed. */
export function differenceFrom(checkpoint: Checkpoint, leaves: readonly Leaf[]): string | undefined {
  if (sameHead(leaves.reduce<LogHead>(extend, checkpoint.from), checkpoint.to)) return undefined;
  const signed = `the checkpoint of ${checkpoint.at}`;
  const found = new Set(leaves.map(entryOf));
  const lost = checkpoint.events.find((entry) => !found.has(entry));
  return lost
    ? `${nameOf(eventOf(lost))}, which ${signed} signed, is changed or gone`
    : `events were added among those that ${signed} signed, or moved`;
}
