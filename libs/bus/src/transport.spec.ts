import { eventually, startTestServers } from '@andon/testing';
import { Controller } from '@nestjs/common';
import { Ctx, EventPattern, MessagePattern, Payload } from '@nestjs/microservices';
import { setTimeout as sleep } from 'node:timers/promises';
import { Bus, checkBus, listenOnBus, type Delivery } from '.';

const taken: { id: string; delivery: Delivery; finish(): void }[] = [];

@Controller()
class Desk {
  @EventPattern<string>('andon.work.coder')
  take(@Payload() id: string, @Ctx() delivery: Delivery) {
    return new Promise<void>((finish) => taken.push({ id, delivery, finish }));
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
const publish = (id: string) => bus.jetStream.publish('andon.work.coder', JSON.stringify(id));
const ids = () => taken.map(({ id }) => id);

beforeAll(async () => {
  servers = await startTestServers();
  bus = await Bus.connect(servers.natsUrl, 'test');
  service = await listenOnBus(bus, { controllers: [Desk] }, 2);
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
  for (const id of ['a', 'b', 'c']) await publish(id);
  await eventually(() => taken.length === 2);
  await sleep(300);
  expect(ids()).toEqual(['a', 'b']);

  taken[0]!.finish();
  await eventually(() => taken.length === 3);
});

it('delivers again what the handler did not acknowledge', async () => {
  await publish('again');
  const first = await eventually(() => taken[0]);
  first.delivery.nak();
  await eventually(() => taken.length === 2);
  expect(ids()).toEqual(['again', 'again']);
});

it('goes on after a message that is not JSON, and after its stream is wiped', async () => {
  await bus.jetStream.publish('andon.work.coder', '{');
  await (await bus.jetStream.jetstreamManager()).streams.delete('ANDON_WORK');
  await eventually(() => publish('after').catch(() => undefined));
  await eventually(() => taken.length === 1);
  expect(ids()).toEqual(['after']);
});
