import type { EventView } from '@andon/protocol';
import type { Run } from '@andon/run';
import { ArtifactStore, EventRepository, foldStream, rowOf, seal, type Database } from '@andon/store';
import { Fixtures } from '@andon/store/testing';
import { runIdOf } from '../../fleet/sample-run';
import type { Templates } from './templates';

const RUN_EVERY_MS = 12 * 60_000;
const BODY = 'Support has had several reports of this since Monday. It does not happen with a new account.\n'.repeat(
  20,
);
const WAITING = ['asking', 'escalated', 'asking', 'unreachable'] as const;

/** Adds copies of real runs, numbered from `from` up to `to`, each older than the last. Gives the number of events stored. */
export async function addHistory(database: Database, templates: Templates, from: number, to: number): Promise<number> {
  const [fixtures, artifacts] = [new Fixtures(database), new ArtifactStore(database)];
  const originals = new Map<string, { run: Run; json: string }>();
  for (const id of Object.values(templates)) {
    const events = await new EventRepository(database).readStream(id);
    originals.set(id, { run: foldStream(events) as Run, json: JSON.stringify(events) });
  }

  for (let index = from; index < to; index += 1) {
    // One run in eleven waits for a person, and the others took four attempts.
    const kind = (index % 11 === 3 && WAITING[index % WAITING.length]) || 'retried';
    const { run, json } = originals.get(templates[kind]) as { run: Run; json: string };
    const ticket = await artifacts.put(Buffer.from(`Order ${index} has a wrong total\n\n${BODY}`));
    const own = { id: runIdOf(index), ref: `SHOP-${20_000 - index}`, ticket };
    const earlier = (at: string): string => new Date(Date.parse(at) - (index + 1) * RUN_EVERY_MS).toISOString();
    const events = (JSON.parse(json.replaceAll(run.id, own.id)) as EventView[]).map((event) => ({
      ...event,
      at: earlier(event.at),
      data: event.seq === 1 ? { ...event.data, ...own } : event.data,
    }));
    const row = rowOf({ ...run, ...own, createdAt: earlier(run.createdAt), updatedAt: earlier(run.updatedAt) });
    await fixtures.insert(seal(own.id, undefined, events), [row]);
  }
  await fixtures.analyze();
  return fixtures.countEvents();
}
