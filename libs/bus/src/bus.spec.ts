import { startServers } from '@andon/embedded';
import { eventually, temporaryFolder } from '@andon/testing';
import { Controller } from '@nestjs/common';
import { MessagePattern, Payload } from '@nestjs/microservices';
import { setTimeout as sleep } from 'node:timers/promises';
import { Bus, listenOnBus, log } from '.';

const SUBJECT = 'andon.requests.scorer.wait';
let started = 0;

@Controller()
class WaitController {
  @MessagePattern<string>(SUBJECT)
  wait(@Payload() ms: number) {
    started += 1;
    return sleep(ms, ms, { ref: false });
  }
}

const folder = temporaryFolder();
const startNats = () => startServers(folder, { postgres: false, nats: true });
let server: Awaited<ReturnType<typeof startNats>>;
let asker: Bus;

async function startReplica() {
  const bus = await Bus.connect(server.natsUrl, 'replica');
  await listenOnBus(bus, { controllers: [WaitController] });
  return bus;
}

beforeEach(async () => {
  log.level = 'silent';
  started = 0;
  server = await startNats();
  asker = await Bus.connect(server.natsUrl, 'asker');
});
afterEach(async () => {
  await Promise.all([...Bus.open].map((bus) => bus.close()));
  await server.stop();
});

it('gets one answer to a request that is made while the server restarts', async () => {
  await startReplica();
  await server.stop();
  await sleep(200);
  const answer = asker.ask(SUBJECT, 1);
  server = await startNats();
  expect([await answer, started]).toEqual([1, 1]);
});

it('says at once that nobody listens', async () => {
  await expect(asker.ask(SUBJECT, 1)).rejects.toThrow('no responders');
});

it('waits for as long as a replica works on the request', async () => {
  await startReplica();
  expect(await asker.askAndProbe(SUBJECT, 1500, 60_000, 200)).toBe(1500);
});

it('stops waiting when that replica is gone, though another is left', async () => {
  const first = await startReplica();
  const refused = expect(asker.askAndProbe(SUBJECT, 60_000, 60_000, 200)).rejects.toThrow('no responders');
  await eventually(() => started === 1);
  await startReplica();
  await first.close();
  await refused;
});
