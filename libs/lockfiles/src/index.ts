export * from './describe';
export { isLockfile } from './formats';
