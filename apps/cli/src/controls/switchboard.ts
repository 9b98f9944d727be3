import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Switchboard {
  url: string;
  /** Sends a run's model requests to this server. */
  connect(runId: string, modelUrl: string): void;
  close(): void;
}

/** One address for the stack, behind which each run has a scripted model of its own, so that runs can overlap. */
export async function startSwitchboard(): Promise<Switchboard> {
  const models = new Map<string, string>();
  const server = createServer((incoming, response) => {
    const { method, headers, url: path } = incoming;
    const modelUrl = models.get(String(headers['x-andon-run']));
    // A run can ask before its id is known here. The executor tries again after this status.
    if (!modelUrl) return void response.writeHead(503).end();
    const outgoing = request(modelUrl, { method, headers, path, agent: false }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(outgoing).on('error', () => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    connect: (runId, modelUrl) => void models.set(runId, modelUrl),
    close: () => server.close().closeAllConnections(),
  };
}
