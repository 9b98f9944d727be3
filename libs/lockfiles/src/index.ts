export * from './describe';
export { isLockfile, manifestOf } from './formats';
