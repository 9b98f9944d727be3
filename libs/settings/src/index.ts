export * from './clean-text';
export * from './config';
export * from './json-schemas';
export * from './parse-settings';
export * from './problem';
export * from './project-file';
export * from './suggestion';
export * from './yaml-file';
export type { Path } from './expectation';
