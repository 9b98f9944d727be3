export { runChecks, type Checks } from './checks';
export type { FleetReading } from './fleet-metrics';
export { cacheBytes, zeroStepMetrics } from './metrics';
export { startMonitor } from './monitor';
export { traceRun } from './run-trace';
export { startTracing } from './spans';
export { recordStep } from './step-record';
export * from './trace-ids';
