import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { createServer, type ServerResponse } from 'node:http';
import { join, normalize } from 'node:path';
import { mime } from './playwright';

async function send(folder: string, url: string, response: ServerResponse): Promise<void> {
  const { pathname } = new URL(url, 'http://localhost');
  const file = join(folder, normalize(decodeURIComponent(pathname)), pathname.endsWith('/') ? 'index.html' : '');
  if ((await stat(file)).isDirectory()) return void response.writeHead(301, { location: `${pathname}/` }).end();
  const content = await readFile(file);
  response.writeHead(200, { 'content-type': mime.getType(file) ?? 'application/octet-stream' }).end(content);
}

/** For pages that have no server of their own. */
export async function serveFolder(folder: string, port = 0): Promise<void> {
  const server = createServer(({ url = '/' }, response) => {
    send(folder, url, response).catch(() => response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found'));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
}
