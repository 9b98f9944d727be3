import { eventually, startTestServers } from '@andon/testing';
import { Controller } from '@nestjs/common';
import { Ctx, EventPattern, MessagePattern, Payload } from '@nestjs/microservices';
import { setTimeout as sleep } from 'node:timers/promises';
import { Bus, checkBus, ensureStreams, listenOnBus, streamReplicasOf, type Delivery } from '.';

const poisons: unknown[] = [];
const taken: { id: number; delivery: Delivery; finish(): void }[] = [];

@Controller()
class TestController {
  @EventPattern<string>('andon.work.coder')
  take(@Payload('step') id: number, @Ctx() delivery: Delivery) {
    return new Promise<void>((finish) => taken.push({ id, delivery, finish }));
  }

  @MessagePattern<string>('andon.poison.coder')
  note(@Payload() poison: unknown) {
    return poisons.push(poison);
  }

  @MessagePattern<string>('andon.commands')
  double(@Payload() number: number) {
    if (number < 0) throw new Error('negative');
    return number * 2;
  }
}

let servers: Awaited<ReturnType<typeof startTestServers>>;
let bus: Bus;
let service: Awaited<ReturnType<typeof listenOnBus>>;
const publish = (step: number) =>
  bus.jetStream.publish('andon.work.coder', JSON.stringify({ runId: 'run-0000000001', step }));
const ids = () => taken.map(({ id }) => id);

beforeAll(async () => {
  servers = await startTestServers();
  bus = await Bus.connect(servers.natsUrl, 'test');
  await ensureStreams(bus);
  service = await listenOnBus(bus, { controllers: [TestController] }, 2);
});

afterEach(() => {
  for (const { delivery, finish } of taken.splice(0)) {
    delivery.ack();
    finish();
  }
});

afterAll(async () => {
  await service.close();
  await bus.close();
  await servers.stop();
});

it('answers a request, and passes a fault on as a fault', async () => {
  expect(await bus.ask('andon.commands', 21)).toBe(42);
  await expect(bus.ask('andon.commands', -1)).rejects.toThrow('andon.commands failed');
  expect(await checkBus(servers.natsUrl)).toMatch(/^2\./);
});

it('pulls one message for each free slot', async () => {
  for (const id of [1, 2, 3]) await publish(id);
  await eventually(() => taken.length === 2);
  await sleep(300);
  expect(ids()).toEqual([1, 2]);

  taken[0]!.finish();
  await eventually(() => taken.length === 3);
});

it('delivers again what the handler did not acknowledge', async () => {
  await publish(4);
  const first = await eventually(() => taken[0]);
  first.delivery.nak();
  await eventually(() => taken.length === 2);
  expect(ids()).toEqual([4, 4]);
});

it('reports a message that is no pointer, and gives it to no handler', async () => {
  await bus.jetStream.publish('andon.work.coder', '{');
  await eventually(() => poisons.length === 1);
  expect([poisons, taken]).toEqual([[{ bytes: 1, sha256: expect.stringMatching(/^021fb596/) }], []]);
});

it('goes on after its stream is wiped and made again', async () => {
  await (await bus.jetStream.jetstreamManager()).streams.delete('ANDON_WORK');
  await ensureStreams(bus);
  await publish(5);
  await eventually(() => taken.length === 1);
  expect(ids()).toEqual([5]);
});

it('refuses a number of stream replicas that is none, or that a lone server cannot keep', async () => {
  const read = (given?: string) => streamReplicasOf({ ANDON_STREAM_REPLICAS: given });
  expect([undefined, '', ' 3 '].map(read)).toEqual([undefined, undefined, 3]);
  for (const given of ['0', '6', '2.5', 'three']) expect(() => read(given)).toThrow('from 1 to 5');
  await expect(ensureStreams(bus, 3)).rejects.toThrow('not part of a cluster');
});
