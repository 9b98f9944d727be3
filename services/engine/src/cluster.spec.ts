import { Bus, ensureStreams } from '@andon/bus';
import { eventually, startTestServers } from '@andon/testing';
import { execa } from 'execa';
import getPort from 'get-port';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { published, startEngines, times } from '../test/engines';

const ends: (() => unknown)[] = [];
afterAll(async () => {
  for (const end of ends.reverse()) await end();
});

async function startCluster() {
  const folder = mkdtempSync(join(tmpdir(), 'andon-cluster-'));
  const nodes = await times(3, async () => ({ port: await getPort(), route: `nats://127.0.0.1:${await getPort()}` }));
  const routes = nodes.map(({ route }) => route).join();
  const servers = nodes.map(({ port, route }) => {
    const own = [
      '--name',
      `n${port}`,
      '--addr',
      '127.0.0.1',
      '--port',
      `${port}`,
      '--store_dir',
      join(folder, `${port}`),
    ];
    const shared = ['--cluster_name', 'andon', '--cluster', route, '--routes', routes, '--jetstream'];
    return execa('nats-server', [...own, ...shared], { reject: false });
  });
  ends.push(async () => {
    await Promise.all(servers.map((server) => (server.kill('SIGKILL'), server)));
    rmSync(folder, { recursive: true });
  });
  return `nats://127.0.0.1:${nodes[0].port}`;
}

it('keeps the streams on as many servers of a cluster as ANDON_STREAM_REPLICAS says, with events in order', async () => {
  const [servers, natsUrl] = await Promise.all([startTestServers(), startCluster()]);
  ends.push(servers.stop);
  const bus = await eventually(() => Bus.connect(natsUrl, 'test').catch(() => undefined));
  ends.push(() => bus.close());
  // Streams that an earlier engine made with one copy. It works once the cluster has a leader.
  await eventually(() =>
    ensureStreams(bus).then(
      () => true,
      () => false,
    ),
  );

  const fleet = await startEngines({ ...servers, natsUrl }, { ANDON_STREAM_REPLICAS: '3' });
  ends.push(fleet.stop);
  const { streams } = await bus.jetStream.jetstreamManager();
  expect((await streams.list().next()).map(({ config }) => config.num_replicas)).toEqual([3, 3, 3]);

  const id = await fleet.request();
  await fleet.pass('verifier', 'triage', 'planner');
  const events = await fleet.events(id);
  expect((await published(bus, events.length)).map(({ data }) => data)).toEqual(events);
});
