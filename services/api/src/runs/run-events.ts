import type { EventView } from '@andon/protocol';
import { runIdSchema } from '@andon/run';
import type { EventRepository } from '@andon/store';
import { ApiError } from '../http/api-error';

export async function eventsOfRun(repository: EventRepository, id: string): Promise<EventView[]> {
  const events = runIdSchema.safeParse(id).success ? await repository.readStream(id) : [];
  if (events.length === 0) throw new ApiError(404, 'unknown_run', 'There is no such run. `andon runs` lists them.');
  return events;
}
