export * from './address';
export * from './bus';
export * from './log';
export * from './periodic-task';
export * from './service';
export * from './streams';
export * from './transport';
export { serveWatchers } from './watchers';
