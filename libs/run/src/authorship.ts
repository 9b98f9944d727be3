import type { EventType, RunEvent } from './events';

const SENDERS_DOINGS: EventType[] = [
  'run.requested',
  'run.answered',
  'run.amended',
  'run.retried',
  'run.cancelled',
  'paths.exempted',
  'step.started',
  'step.finished',
  'step.released',
  'pull_request.observed',
  'notice.posted',
];

/** What the sender of a command did, as against what the engine decided because of it. */
export function isSendersDoing(event: RunEvent): boolean {
  return 'guard' in event.data ? !event.data.guard.endsWith('_budget') : SENDERS_DOINGS.includes(event.type);
}
