export * from './artifact-store';
export * from './database';
export * from './event-log';
export * from './presence';
export * from './read-models';
export * from './step-role';
export * from './texts';
