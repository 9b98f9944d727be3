export { connectionOptionsOf, withLogin } from './address';
export { Bus, bytesOf, checkBus, RemoteError, type Fault, type Reply } from './bus';
export { log, nestLogger } from './log';
export { PeriodicTask } from './periodic-task';
export { listenOnBus, type RunningService, type ServiceOptions } from './service';
export {
  CHECKPOINT_STREAM,
  ensureStreams,
  EVENT_STREAM,
  queuedPointers,
  streamReplicasOf,
  trimEvents,
  WORK_STREAM,
} from './streams';
export { EVERY_REPLICA, poisonOf, type Delivery, type Question } from './transport';
export { serveWatchers } from './watchers';
