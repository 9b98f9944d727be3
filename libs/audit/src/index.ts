export * from './checkpoint';
export * from './envelope';
export * from './event-hash';
export * from './keys';
export type { Fault, FaultCode } from './rejection';
export type { Shelf } from './replay';
export * from './statement';
export * from './verify';
export { CompressedRuns } from './compressed-runs';
