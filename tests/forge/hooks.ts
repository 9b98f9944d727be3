import type { ScriptedModel } from '@andon/scripted-model';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Stands before the scripted model, and lets a test act at a known moment of a run. */
export async function startModelHooks() {
  const waiting = new Map<string, () => Promise<unknown>>();
  let model: ScriptedModel;
  const server = createServer(async (incoming, response) => {
    const role = String(incoming.headers['x-andon-role']);
    const hook = waiting.get(role);
    waiting.delete(role);
    await hook?.();
    const { method, headers } = incoming;
    const onward = request(model.url + incoming.url, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    serve: (scripted: ScriptedModel) => void (model = scripted),
    /** The role's next request waits for `hook`. */
    before: (role: string, hook: () => Promise<unknown>) => void waiting.set(role, hook),
    close: () => void (server.close(), server.closeAllConnections()),
  };
}
