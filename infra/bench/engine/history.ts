import { decide, evolve, openStep } from '@andon/run';
import { ArtifactStore, ensureReadModels, PostgresLogStore, rowOf, seal, withDatabase } from '@andon/store';
import { passOf, requestOf, runIdOf, settingsWith, TICKET } from '../../fleet/sample-run';

const RUNS_PER_COMMIT = 100;
const RUN_EVERY_MS = 60_000;

/** The events of a run that the real decider has taken to its end. */
function finishedRun(id, settings, nowMs) {
  const events = [];
  let run;
  const send = (command) => {
    const decided = decide(run, command, nowMs).events;
    events.push(...decided.map((event) => ({ ...event, actor: 'engine' })));
    run = decided.reduce(evolve, run);
  };
  send({ type: 'request', request: requestOf(id, settings) });
  for (let open; (open = openStep(run));) {
    const { step, service } = open;
    send({ type: 'claim', step, service, worker: 'history', day: { spentMicroUsd: 0, reservedMicroUsd: 0 } });
    send({ type: 'end', token: run.token, service, ending: { kind: 'finished', guards: [], result: passOf(run) } });
  }
  return { row: rowOf(run), sealed: seal(id, undefined, events) };
}

/** Fills an empty database with finished runs, as if they had been made and published over the weeks before. */
export const storeHistory = (databaseUrl, eventCount) =>
  withDatabase(databaseUrl, async (database) => {
    await database.migrate();
    await ensureReadModels(database);
    await new ArtifactStore(database).put(Buffer.from(TICKET));
    const [store, settings, nowMs] = [new PostgresLogStore(database), settingsWith(), Date.now()];
    let { head } = await store.overview();
    for (let made = 0; head.position < eventCount;) {
      const runs = Array.from({ length: RUNS_PER_COMMIT }, () =>
        finishedRun(runIdOf(`history ${++made}`), settings, nowMs - made * RUN_EVERY_MS),
      );
      const [events, runRows] = [runs.flatMap(({ sealed }) => sealed), runs.map(({ row }) => row)];
      head = await store.commit(head, { events, runRows, spend: {}, endedLeases: [], startedLeases: [] });
    }
    await database.rows('UPDATE relay SET position = $1', [head.position]);
    // Autovacuum would have kept up over weeks. Here it would run during the measurement.
    await database.rows('VACUUM ANALYZE');
    await database.rows('CHECKPOINT').catch(() => undefined);
    return head.position;
  });
