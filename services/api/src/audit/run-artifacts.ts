import type { EventView, RunArtifact } from '@andon/protocol';
import { hashSchema } from '@andon/run';
import type { PurgeRepository } from '@andon/store';

type Mention = Pick<RunArtifact, 'kind' | 'seq' | 'node'>;

/** Every hash in a value with the field that holds it, so that a new field of an event needs no change here. */
function* hashesIn(value: unknown, field: string): Generator<[hash: string, field: string]> {
  if (typeof value === 'string' && hashSchema.safeParse(value).success) yield [value, field];
  if (typeof value !== 'object' || value === null) return;
  for (const [name, inner] of Object.entries(value)) yield* hashesIn(inner, Array.isArray(value) ? field : name);
}

const KINDS: Record<string, string> = { bundles: 'base', artifact: 'evidence', text: 'skill', detail: 'report' };

export async function artifactsOf(purges: PurgeRepository, events: readonly EventView[]): Promise<RunArtifact[]> {
  const nodes = new Map<unknown, string>();
  const mentions = new Map<string, Mention>();
  for (const { data, seq, type } of events) {
    if (type === 'step.requested') nodes.set(data.step, String(data.node));
    for (const [hash, field] of hashesIn(type === 'run.answered' ? { answer: data.text } : data, type)) {
      if (!mentions.has(hash))
        mentions.set(hash, { kind: KINDS[field] ?? field, seq, node: nodes.get(data.step) ?? null });
    }
  }
  const stored = new Map((await purges.artifacts([...mentions.keys()])).map((row) => [row.hash, row]));
  return [...mentions].flatMap(([hash, mention]) => {
    const row = stored.get(hash);
    return row ? { hash, ...mention, sizeBytes: row.size, purgedAt: row.purgedAt?.toISOString() ?? null } : [];
  });
}
