// Every command that reaches the API loads this. What is slow to load has an entry of its own in package.json.
export { readCursor, saveCursor } from './runs/cursor-file';
export { findRun, type FoundRun } from './runs/find-run';
export { LOOPBACK } from './services/listen';
export type { ServiceLoaders } from './services/services';
export { adoptOrStop } from './stack/adopt';
export { Connection } from './stack/connection';
export { type EnsureOptions, stopByUser, withChangeLock } from './stack/ensure';
export { markStopped } from './stack/files';
export { CHANGE_LOCK_FD, type LaunchReport, launchStack } from './stack/launch';
export { requireLinux } from './stack/platform';
export { planSchema, runningStack, type StackPlan, type StackRecord } from './stack/record';
export { type StackStatus, statusOf } from './stack/status';
export { stopStack } from './stack/stop';
export { readToken } from './stack/token';
