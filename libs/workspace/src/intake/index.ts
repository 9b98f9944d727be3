export * from './create-branch';
export * from './intake-error';
export * from './repository';
export type { Login } from './remote';
