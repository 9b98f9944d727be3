export * from './detect-app';
export * from './detect-commands';
export * from './render-project-file';
export type { Repository } from './repository';
export { configuresRunner } from './runner-settings';
