export * from './check-path';
export type { Library } from './library-folder';
export { loadConfig, misnamed } from './load-config';
export { loadLibrary } from './load-library';
export { resolveWorkflow, type ResolvedWorkflow } from './resolve-workflow';
export { readUserFile } from './user-file';
export type { ScorerDefinition } from './scorer';
