import { startServers } from '@andon/embedded';
import { eventually } from '@andon/testing';
import { execa } from 'execa';
import getPort from 'get-port';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export type Files = { ca: string; cert: string; key: string };

/** A PostgreSQL that takes only TLS, with a password and a certificate in the user's name. */
export async function startSecurePostgres(folder: string, { ca, cert, key }: Files) {
  const which = { postgres: true, nats: false } as const;
  await (await startServers(folder, which)).stop();
  const data = join(folder, 'postgres/data');
  const settings = `ssl = on\nssl_ca_file = '${ca}'\nssl_cert_file = '${cert}'\nssl_key_file = '${key}'\n`;
  appendFileSync(join(data, 'postgresql.conf'), settings);
  writeFileSync(join(data, 'pg_hba.conf'), 'hostssl all all 127.0.0.1/32 scram-sha-256 clientcert=verify-full\n');
  return startServers(folder, which);
}

/** Three servers that take only TLS with a client certificate. `accounts` is a file in `folder`. */
export async function startSecureCluster(folder: string, files: Files, accounts: string, env: Record<string, string>) {
  const port = () => getPort({ host: '127.0.0.1' });
  const nodes = await Promise.all([0, 1, 2].map(async () => ({ client: await port(), route: await port() })));
  const tls = `tls { ca_file: "${files.ca}", cert_file: "${files.cert}", key_file: "${files.key}", verify: true, timeout: 20 }`;
  const routes = JSON.stringify(nodes.map(({ route }) => `nats://127.0.0.1:${route}`));
  let log = '';
  const processes = nodes.map(({ client, route }, index) => {
    const config = join(folder, `nats-${index}.conf`);
    const lines = [
      `server_name: n${index}`,
      `listen: "127.0.0.1:${client}"`,
      `jetstream { store_dir: "${folder}/nats-${index}" }`,
      tls,
      `cluster { name: andon, listen: "127.0.0.1:${route}", routes: ${routes}, ${tls} }`,
      `include ${accounts}`,
    ];
    writeFileSync(config, `${lines.join('\n')}\n`);
    const server = execa('nats-server', ['--config', config], { env, reject: false });
    server.stderr.on('data', (chunk) => (log += chunk));
    return server;
  });
  async function stop() {
    for (const server of processes) server.kill('SIGKILL');
    await Promise.all(processes);
  }
  await eventually(() => log.includes('metadata leader')).catch(async () => {
    await stop();
    throw new Error(log);
  });
  return { hosts: nodes.map(({ client }) => `127.0.0.1:${client}`), processes, stop };
}
