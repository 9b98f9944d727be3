import type { FleetStatus, ServiceStatus } from '@andon/protocol';
import { Gauge, Registry } from 'prom-client';

export interface FleetReading extends FleetStatus {
  runsByStatus: Record<string, number>;
  unpublishedEvents: number;
  daySpendUsd: number;
  /** Undefined while config.yaml is invalid. */
  dayBudgetUsd?: number;
}

/** Made anew from each reading, so that a database that does not answer leaves no old figure standing. */
export function fleetMetrics(reading: FleetReading): Registry {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `andon_${name}`, help, labelNames, registers: [registry] });
  const perService = (name: string, help: string, valueOf: (service: ServiceStatus) => number): void => {
    const metric = gauge(name, help, 'service');
    for (const service of reading.services) metric.set({ service: service.name }, valueOf(service));
  };

  perService('replicas', 'Processes that show signs of life.', ({ replicas }) => replicas);
  perService('steps_queued', 'Steps that wait for a worker.', ({ queued }) => queued);
  perService('steps_running', 'Steps that a worker holds.', ({ running }) => running);
  perService('oldest_wait_seconds', 'The wait of the oldest queued step.', (one) => one.oldestWaitSeconds ?? 0);
  const runs = gauge('runs', 'Runs, by their present status.', 'status');
  for (const [status, count] of Object.entries(reading.runsByStatus)) runs.set({ status }, count);
  gauge('events_unpublished', 'Committed events that are not yet on the bus.').set(reading.unpublishedEvents);
  gauge('day_spend_usd', 'What ended steps have spent in this UTC day.').set(reading.daySpendUsd);
  if (reading.dayBudgetUsd) gauge('day_budget_usd', 'The setting limits.dayCostUsd.').set(reading.dayBudgetUsd);
  return registry;
}
