import { z } from 'zod';

const serviceStatusSchema = z.object({
  name: z.string(),
  /** Processes that showed a sign of life within the last lease. */
  replicas: z.int(),
  /** Those processes. An id holds the host's name and the process id. */
  workers: z.array(z.object({ id: z.string(), seenAt: z.string() })),
  /** Steps that wait for a worker. Those of paused runs are left out. */
  queued: z.int(),
  /** Steps that a worker holds. */
  running: z.int(),
  /** How long the oldest queued step has waited. Null when none waits. */
  oldestWaitSeconds: z.number().nullable(),
});
export type ServiceStatus = z.infer<typeof serviceStatusSchema>;

/** The reply of `GET /api/status`. */
export const fleetStatusSchema = z.object({
  services: z.array(serviceStatusSchema),
  /** Runs that are queued, running or paused. */
  activeRuns: z.int(),
  pausedRuns: z.int(),
});
export type FleetStatus = z.infer<typeof fleetStatusSchema>;

/** The reply of `/readyz` on a monitor port. A check that failed holds its cause. */
export type Readiness = { ok: boolean; checks: Record<string, string> };
