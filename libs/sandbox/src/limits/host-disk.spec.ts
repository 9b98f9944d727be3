import { DiskFullError } from '@andon/home';
import { mountSmallDisk, temporaryFolder, type SmallDisk } from '@andon/testing';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withDiskSpace } from './host-disk';

let disk: SmallDisk;

beforeAll(async () => void (disk = await mountSmallDisk(temporaryFolder(), 'size=24m,nr_inodes=1000')));
afterEach(() => disk.free());
afterAll(() => disk.close());

const run = (command: () => unknown, signal?: AbortSignal) =>
  withDiskSpace(
    [{ kind: 'write', at: '/workspace', from: join(disk.outside, 'files') }],
    { argv: [], timeoutMs: 1, signal },
    async () => ({ exitCode: 0, stdout: '', stderr: '', ...((await command()) as object) }) as never,
  );

it('takes a test that only talks of a full disk for a failure like any other', async () => {
  expect(await run(() => ({ exitCode: 1, stderr: 'ENOSPC: No space left on device' }))).toMatchObject({ exitCode: 1 });
});

it.each(['fill', 'useUpInodes'] as const)('believes no exit code of a command that met %s', async (way) => {
  await expect(run(() => disk[way]())).rejects.toThrow(DiskFullError);
});

it('notices a disk that was full only for a while', async () => {
  await expect(run(() => (disk.fill(), sleep(100).then(disk.free)))).rejects.toThrow(DiskFullError);
});

it('starts a command only once there is room, and not at all if it is called off', async () => {
  const order: string[] = [];
  disk.fill();
  await expect(run(() => order.push('called off'), AbortSignal.abort())).rejects.toThrow(DiskFullError);
  const running = run(() => order.push('command'));
  await sleep(50).then(() => order.push('room'));
  disk.free();
  await running;
  expect(order).toEqual(['room', 'command']);
});
