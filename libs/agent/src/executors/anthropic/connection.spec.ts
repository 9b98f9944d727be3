import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { connectionOf } from './connection';

it("goes through the environment's proxy, except to this machine", async () => {
  const tunnels: unknown[] = [];
  const server = createServer((_, response) => response.end('direct')).on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { options, close } = connectionOf({ HTTPS_PROXY: url, http_proxy: url });
  const get = (target: string) => options.fetch!(target, options.fetchOptions as RequestInit);

  await expect(get('https://model.invalid')).rejects.toThrow();
  expect([await (await get(url)).text(), tunnels]).toEqual(['direct', ['model.invalid:443']]);
  await close();
  server.close();
});
