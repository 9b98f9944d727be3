import { pointsSchema, type Point, type Run } from '@andon/run';
import type { Texts } from '@andon/store';

/** What a repair has to answer. Any other run has none. */
export async function readRepairItems(texts: Texts, { repair }: Run): Promise<Point[]> {
  return repair ? pointsSchema.parse(JSON.parse(await texts.read(repair.brief))) : [];
}
