import type { EventView, RunArtifact } from '@andon/protocol';
import { hashSchema } from '@andon/run';
import type { Sql } from '@andon/store';

type Mention = Pick<RunArtifact, 'kind' | 'seq' | 'node'>;

/** Every hash in a value with the field that holds it, so that a new field of an event needs no change here. */
function* hashesIn(value: unknown, field: string): Generator<[hash: string, field: string]> {
  if (typeof value === 'string' && hashSchema.safeParse(value).success) yield [value, field];
  if (typeof value !== 'object' || value === null) return;
  for (const [name, inner] of Object.entries(value)) yield* hashesIn(inner, Array.isArray(value) ? field : name);
}

const KINDS: Record<string, string> = { bundles: 'base', artifact: 'evidence', text: 'skill', detail: 'report' };

export async function artifactsOf(sql: Sql, events: readonly EventView[]): Promise<RunArtifact[]> {
  const nodes = new Map<unknown, string>();
  const mentions = new Map<string, Mention>();
  for (const { data, seq, type } of events) {
    if (type === 'step.requested') nodes.set(data.step, String(data.node));
    for (const [hash, field] of hashesIn(type === 'run.answered' ? { answer: data.text } : data, type)) {
      if (!mentions.has(hash))
        mentions.set(hash, { kind: KINDS[field] ?? field, seq, node: nodes.get(data.step) ?? null });
    }
  }
  const rows = await sql.rows<{ hash: string; size: number; purged_at: Date | null }>(
    'SELECT hash, size, purged_at FROM artifacts WHERE hash = ANY ($1) ORDER BY array_position($1, hash)',
    [[...mentions.keys()]],
  );
  return rows.map(({ hash, size, purged_at }) => ({
    hash,
    ...(mentions.get(hash) as Mention),
    sizeBytes: size,
    purgedAt: purged_at?.toISOString() ?? null,
  }));
}
