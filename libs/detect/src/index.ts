export * from './detect-commands';
export * from './render-project-file';
export type { Repository } from './repository';
