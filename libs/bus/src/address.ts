import type { NodeConnectionOptions } from '@nats-io/transport-node';

const TLS_FILES = new Map([
  ['ca', 'caFile'],
  ['cert', 'certFile'],
  ['key', 'keyFile'],
]);

function parts(natsUrl: string): { servers: [URL, ...URL[]]; query: string } {
  const [list = '', query = ''] = natsUrl.split('?');
  // A comma before the first `@` of a server belongs to its password.
  const servers = list.split(/,\s*(?=\w+:\/\/|[^@]*$)/).map((server) => {
    const address = server.includes('://') ? server : `nats://${server}`;
    if (!URL.canParse(address) || !new URL(address).host) throw new Error('one of its servers is not a URL');
    return new URL(address);
  });
  return { servers: servers as [URL, ...URL[]], query };
}

/** Reads `tls://user:password@a:4222,b:4222?ca=FILE&cert=FILE&key=FILE`. The first server's login serves them all. */
export function connectionOptionsOf(natsUrl: string): NodeConnectionOptions {
  const { servers, query } = parts(natsUrl);
  const files = [...new URLSearchParams(query)].map(([name, file]) => {
    const option = TLS_FILES.get(name);
    if (!option || !file) throw new Error('its query may only name the files ca, cert and key');
    return [option, file] as const;
  });
  const secure = files.length > 0 || servers.some(({ protocol }) => protocol === 'tls:');
  const [user, pass] = [servers[0].username, servers[0].password].map(decodeURIComponent);
  return {
    servers: servers.map(({ host }) => host),
    ...(pass ? { user, pass } : { token: user || undefined }),
    tls: secure ? Object.fromEntries(files) : undefined,
  };
}

/** The same servers, for another user. */
export function withLogin(natsUrl: string, user: string, password: string): string {
  const { servers, query } = parts(natsUrl);
  const login = `${encodeURIComponent(user)}:${encodeURIComponent(password)}@`;
  const list = servers.map(({ protocol, host }, index) => `${protocol}//${index === 0 ? login : ''}${host}`);
  return `${list.join()}${query && `?${query}`}`;
}
