export { runChecks, type Checks } from './checks';
export type { FleetReading } from './fleet-metrics';
export { cacheBytes, zeroEngineMetrics, zeroStepMetrics } from './metrics';
export { startMonitor } from './monitor';
export { recordRun } from './run-record';
export { startTracing } from './spans';
export { recordStep } from './step-record';
export { traceIdsOf, traceparentOf } from './trace-ids';
