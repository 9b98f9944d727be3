export { adviceOf } from './advice';
export { ConfigFile } from './config-file';
export { Idempotency, type Sender } from './idempotency';
export { Inboxes } from './inboxes';
export type { IntakeCall, IntakeCalls } from './intake-calls';
export { Libraries, type Installed } from './libraries';
export { applied, LibraryLog, type Change } from './library-log';
export { Recorder } from './recorder';
export {
  asRefusal,
  badConfiguration,
  badRequest,
  parseRequest,
  RequestRefusal,
  unusable,
  valid,
  type RefusalKind,
} from './refusal';
export { Runs, visiblePart } from './runs';
