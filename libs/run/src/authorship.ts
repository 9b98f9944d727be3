import type { EventType, RunEvent } from './events';

const CAUSED_BY_SENDER: EventType[] = [
  'run.requested',
  'run.answered',
  'run.amended',
  'run.retried',
  'run.cancelled',
  'paths.exempted',
  'step.started',
  'step.finished',
  'pull_request.observed',
  'notice.posted',
];

/** What the sender of a command did, as against what the engine decided because of it. */
export function isCausedBySender(event: RunEvent): boolean {
  if (event.type === 'step.released') return event.data.cause !== 'unneeded';
  return 'guard' in event.data ? !event.data.guard.endsWith('_budget') : CAUSED_BY_SENDER.includes(event.type);
}
