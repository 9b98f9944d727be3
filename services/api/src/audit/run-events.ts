import type { EventView } from '@andon/protocol';
import { runIdSchema } from '@andon/run';
import { readStream, type Database } from '@andon/store';
import { ApiError } from '../api-error';

export async function eventsOfRun(database: Database, id: string): Promise<EventView[]> {
  const events = runIdSchema.safeParse(id).success ? await readStream(database, id) : [];
  if (events.length === 0) throw new ApiError(404, 'unknown_run', 'There is no such run. `andon runs` lists them.');
  return events;
}
