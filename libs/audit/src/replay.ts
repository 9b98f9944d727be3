import type { EventView } from '@andon/protocol';
import { applies, evolve, exactMatcherOf, missingEvidence, nodeOf, readEvent, type Run } from '@andon/run';
import { nameOf } from './checkpoint';
import { Rejection } from './rejection';

/** Where the runs' states wait between their events. A Map will do for a small log. */
export interface RunStates {
  get(runId: string): Run | undefined;
  set(runId: string, run: Run): unknown;
}

/** What stands against calling `commit` ready, for a run in this state. */
function objectionTo(run: Run, commit: unknown): string | undefined {
  if (commit !== run.change?.commit) return "it is not the run's change";
  const missing = missingEvidence(run);
  return missing.length > 0 ? `it lacks ${missing.join(', ')}` : undefined;
}

/** A skipped review counts as an approval, so the log's word that it did not apply is not taken. */
function maySkip(run: Run, id: string): boolean {
  const node = nodeOf(run, id);
  // Release 0.1.0 took globs letter for letter, and its logs must still verify.
  return node?.kind === 'agent' && !(applies(run, node) && applies(run, node, exactMatcherOf));
}

/** Folds one event into its run, and holds each claim of readiness against the record. */
export function replay(runStates: RunStates, event: EventView): void {
  let run: Run;
  try {
    run = evolve(runStates.get(event.stream), readEvent(event));
  } catch (error) {
    const cause = error instanceof Error && error.name !== 'ZodError' ? error.message : 'Its data has the wrong shape.';
    throw new Rejection('unreadable', `The run cannot be replayed at ${nameOf(event)}. ${cause}`, event);
  }
  if (event.type === 'step.skipped' && !maySkip(run, String(event.data.node))) {
    const message = `${event.stream} skips "${String(event.data.node)}" at event ${event.seq}, though that step applies.`;
    throw new Rejection('not_ready', message, event);
  }
  const objection = event.type === 'run.readied' && objectionTo(run, event.data.commit);
  if (objection) {
    const message = `${event.stream} calls ${String(event.data.commit)} ready at event ${event.seq}, but ${objection}.`;
    throw new Rejection('not_ready', message, event);
  }
  if (event.type === 'run.delivered' && event.data.commit !== run.reviewedCommit) {
    throw new Rejection('not_ready', `${event.stream} delivers a commit that was never ready.`, event);
  }
  runStates.set(event.stream, run);
}
