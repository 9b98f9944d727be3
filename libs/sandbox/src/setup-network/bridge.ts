import { isLoopback, type Endpoint } from '@andon/egress';

/** Fixed, because package managers' settings name it, and those are cached. */
export const PROXY_PORT = 31280;
export const NETWORK_FOLDER = '/sandbox/network';
export const SOCKET_NAME = 'proxy.sock';

// Runs in the sandbox and decides nothing: all that it does is lead ports of the private loopback to the proxy's socket.
// Some tools never use a proxy for loopback, so an allowed loopback place also gets its own port.
export const BRIDGE = `
const net = require('node:net');
const serve = (port, place) => new Promise((resolve, reject) => {
  net.createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const proxy = net.connect({ path: '${NETWORK_FOLDER}/${SOCKET_NAME}', allowHalfOpen: true });
    client.on('error', () => proxy.destroy());
    proxy.on('error', () => client.destroy());
    if (!place) return client.pipe(proxy).pipe(client);
    proxy.write('CONNECT ' + place + ' HTTP/1.1\\r\\nHost: ' + place + '\\r\\n\\r\\n');
    proxy.once('data', (answer) => {
      if (!answer.includes('HTTP/1.1 200')) return client.end(answer);
      client.write(answer.subarray(answer.indexOf('\\r\\n\\r\\n') + 4));
      client.pipe(proxy).pipe(client);
    });
  }).on('error', place ? resolve : reject).listen(port, place?.startsWith('[') ? '::1' : place?.match(/^[\\d.]+/)?.[0] ?? '127.0.0.1', resolve);
});
Promise.all([serve(${PROXY_PORT}), ...process.argv.slice(2).map((place) => serve(place.split(':').pop(), place))]).then(() => {
  const fs = require('node:fs');
  fs.writeSync(1, 'listening');
  for (const fd of [1, 2]) {
    fs.closeSync(fd);
    fs.openSync('/dev/null', 'w');
  }
});
`;

// The substitution ends when the bridge closes its output, which it does once it listens.
const START = `
said=$(set -f; env -i "$1" ${NETWORK_FOLDER}/bridge.cjs $2 2>&1 </dev/null &)
[ "$said" = listening ] || { printf "The bridge to setup's proxy did not start: %s\\n" "$said" >&2; exit 125; }
shift 2; exec "$@"`;

/** What to put before a command, so that it runs with the bridge beside it. */
export function bridgeArguments(allowed: readonly Endpoint[]): string[] {
  const endpoints = allowed.filter(isLoopback).map(({ host, port }) => `${host}:${port}`);
  return ['/bin/sh', '-c', START, 'sh', process.execPath, [...new Set(endpoints)].join(' ')];
}
