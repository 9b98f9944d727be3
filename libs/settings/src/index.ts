export * from './clean-text';
export * from './config';
export type { Path } from './expectation';
export * from './parse-settings';
export * from './problem';
export * from './project-file';
export * from './suggestion';
export * from './yaml-file';
