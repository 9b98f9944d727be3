import { EventRepository, seal, type Database, type NewEvent, type SealedEvent } from '@andon/store';
import { Fixtures } from '@andon/store/testing';
import { hashOf } from '../../fleet/sample-run';

const RUNS_AT_ONCE = 50;
/** One run in this many never ends, so that the verifier has states that it must keep. */
const UNFINISHED_EVERY = 4;
const VARIED = /run-[0-9a-z]{10}|(?<=")[0-9a-f]{40}(?:[0-9a-f]{24})?(?=")/g;

/** A real run's events under another id, with commits and artifacts of its own. */
function copyOf(original: string, number: number): SealedEvent[] {
  const stream = `run-z${String(number).padStart(9, '0')}`;
  const own = (found: string): string =>
    found.startsWith('run-') ? stream : hashOf(stream + found).slice(0, found.length);
  const events = JSON.parse(original.replace(VARIED, own)) as NewEvent[];
  return seal(stream, undefined, number % UNFINISHED_EVERY ? events : events.slice(0, -5));
}

/** Appends interleaved copies of a run until the log has `size` events. */
export async function fillLog(database: Database, runId: string, size: number): Promise<void> {
  const fixtures = new Fixtures(database);
  const original = JSON.stringify(await new EventRepository(database).readStream(runId));
  for (let first = 0, count = await fixtures.countEvents(); count < size; first += RUNS_AT_ONCE) {
    const events = Array.from({ length: RUNS_AT_ONCE }, (_, index) => copyOf(original, first + index))
      .flat()
      .sort((one, other) => one.seq - other.seq)
      .slice(0, size - count);
    await fixtures.insert(events);
    count += events.length;
  }
  await fixtures.analyze();
}
