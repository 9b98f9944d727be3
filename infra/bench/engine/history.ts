import { decide, evolve, openSteps, type Command, type Run, type RunSettings } from '@andon/run';
import { ArtifactStore, ensureReadModels, rowOf, seal, withDatabase, type NewEvent } from '@andon/store';
import { Fixtures } from '@andon/store/testing';
import { passOf, requestOf, runIdOf, settingsWith, TICKET } from '../../fleet/sample-run';

const RUNS_PER_COMMIT = 100;
const RUN_EVERY_MS = 60_000;

/** A run that the real decider has taken to its end. */
function finishedRun(id: string, settings: RunSettings, nowMs: number): { run: Run; events: NewEvent[] } {
  const events: NewEvent[] = [];
  function send(before: Run | undefined, command: Command): Run {
    const decision = decide(before, command, nowMs);
    if ('refusal' in decision) throw new Error(decision.refusal.message);
    events.push(...decision.events.map((event) => ({ ...event, actor: 'engine' })));
    return decision.events.reduce(evolve, before) as Run;
  }
  let run = send(undefined, { type: 'request', request: requestOf(id, settings) });
  for (let open; (open = openSteps(run)[0]);) {
    const { step, service } = open;
    run = send(run, {
      type: 'claim',
      step,
      service,
      worker: 'history',
      day: { spentMicroUsd: 0, reservedMicroUsd: 0 },
    });
    const ending = { kind: 'finished' as const, guards: [], result: passOf(run) };
    run = send(run, { type: 'end', token: run.token, service, ending });
  }
  return { run, events };
}

/** Fills an empty database with finished runs, as if they had been made and published over the weeks before. */
export const storeHistory = (databaseUrl: string, eventCount: number): Promise<number> =>
  withDatabase(databaseUrl, async (database) => {
    await database.migrate();
    await ensureReadModels(database);
    await new ArtifactStore(database).put(Buffer.from(TICKET));
    const [fixtures, settings, nowMs] = [new Fixtures(database), settingsWith(), Date.now()];
    for (let made = 0, stored = 0; stored < eventCount;) {
      const runs = Array.from({ length: RUNS_PER_COMMIT }, () =>
        finishedRun(runIdOf(`history ${++made}`), settings, nowMs - made * RUN_EVERY_MS),
      );
      const sealed = runs.flatMap(({ run, events }) => seal(run.id, undefined, events));
      const rows = runs.map(({ run }) => rowOf(run));
      await fixtures.insert(sealed, rows);
      stored += sealed.length;
    }
    await fixtures.markPublished();
    await fixtures.analyze();
    return fixtures.countEvents();
  });
