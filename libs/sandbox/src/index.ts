export * from './check';
export * from './command';
export { isWithin, type Mount, SANDBOX_HOME, WORKSPACE } from './mount';
export { WHEELS } from './network';
export * from './sandbox';
export * from './volume';
