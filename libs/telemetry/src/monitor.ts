import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { inTime, runChecks, type Checks } from './checks';
import { fleetMetrics, type FleetReading } from './fleet-metrics';
import { processMetrics } from './metrics';

export interface MonitorOptions {
  host: string;
  port: number;
  readiness: Checks;
  /** Absent in a process whose database role cannot see runs. */
  readFleet?: () => Promise<FleetReading>;
}

interface Page {
  status: number;
  type: string;
  body: string;
}

const json = (status: number, value: object): Page => ({
  status,
  type: 'application/json',
  body: JSON.stringify(value),
});

async function pageAt(path: string, { readiness, readFleet }: MonitorOptions, node: Registry): Promise<Page> {
  // A restart fixes a process that hangs, and not a server that is away.
  if (path === '/healthz') return json(200, { ok: true });
  if (path === '/readyz') {
    const result = await runChecks(readiness);
    return json(result.ok ? 200 : 503, result);
  }
  if (path === '/metrics') {
    // The process's own figures matter most when the database is away. The others' absence raises an alert.
    const fleet = readFleet && (await inTime(readFleet).catch(() => undefined));
    const all = Registry.merge([node, processMetrics, ...(fleet ? [fleetMetrics(fleet)] : [])]);
    return { status: 200, type: all.contentType, body: await all.metrics() };
  }
  if (path === '/backlog' && readFleet) {
    // Running steps count, or an autoscaler would remove the workers as soon as they had taken the queue.
    const { services } = await inTime(readFleet);
    return json(200, Object.fromEntries(services.map(({ name, queued, running }) => [name, queued + running])));
  }
  return json(404, { message: 'Try /healthz, /readyz or /metrics, or /backlog on the API or the engine.' });
}

/** Serves probes, Prometheus and autoscalers, without a credential. */
export async function startMonitor(options: MonitorOptions): Promise<{ port: number; stop(): void }> {
  const node = new Registry();
  collectDefaultMetrics({ register: node });
  const server = createServer((request, response) => {
    void pageAt(request.url?.split('?')[0] ?? '', options, node)
      .catch((error: Error) => json(503, { message: error.message }))
      .then(({ status, type, body }) => response.writeHead(status, { 'content-type': type }).end(body));
  });
  await once(server.listen(options.port, options.host), 'listening');
  return { port: (server.address() as AddressInfo).port, stop: () => server.close().closeAllConnections() };
}
