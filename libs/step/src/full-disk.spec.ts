import { log } from '@andon/bus';
import { mountSmallDisk, temporaryFolder, type SmallDisk } from '@andon/testing';
import { FullDiskHandler, DiskSpaceFreed } from './full-disk';

// The faults below are logged, as they should be.
log.level = 'silent';

let disk: SmallDisk;

beforeAll(async () => void (disk = await mountSmallDisk(temporaryFolder(), 'size=24m,nr_inodes=1000')));
afterEach(() => disk.free());
afterAll(() => disk.close());

const JOB = { run: { id: 'run-1' }, step: { step: 1 }, progress: {}, signal: new AbortController().signal };
const job = (remainingMs = 1) => ({ ...JOB, remainingMs, report() {} }) as never;
const handlerOf = (perform: () => unknown) =>
  new FullDiskHandler({ perform: async () => perform() } as never, disk.outside);
const stoppedWith = (code: string) => ({ outcome: 'stopped', reason: { code, message: 'So it is.' } });
const FULL = { outcome: 'stopped', reason: { code: 'disk_full', message: expect.stringContaining('disk is full') } };

it.each(['fill', 'useUpInodes'] as const)('begins no step after %s, and calls a person in the end', async (way) => {
  disk[way]();
  expect(await handlerOf(() => ({ outcome: 'passed' })).perform(job())).toMatchObject(FULL);
});

it('hands the step back once there is room', async () => {
  disk.fill();
  const performing = handlerOf(() => ({ outcome: 'passed' })).perform(job(60_000));
  disk.free();
  await expect(performing).rejects.toThrow(DiskSpaceFreed);
});

it.each([
  ['throws about something else', () => Promise.reject(new Error('fatal: unable to write new index file'))],
  ['blames the setup', () => stoppedWith('setup_failed')],
  ['blames the sandbox', () => stoppedWith('sandbox_unavailable')],
])('names the disk when a step that fills it %s', async (_, end) => {
  expect(await handlerOf(() => (disk.fill(), end())).perform(job())).toMatchObject(FULL);
});

it.each([{ outcome: 'passed' }, stoppedWith('needs_information')])('keeps the paid result %j', async (outcome) => {
  expect(await handlerOf(() => (disk.fill(), outcome)).perform(job())).toBe(outcome);
});

it('names the temporary folder when that is the full one, and goes on once it has room', async () => {
  const perform = () => Promise.reject(new Error('The socket cannot be made'));
  const handler = new FullDiskHandler({ perform }, temporaryFolder(), disk.outside);
  disk.fill();
  const named = { code: 'disk_full', message: expect.stringContaining(disk.outside) };
  expect(await handler.perform(job())).toMatchObject({ reason: named });
  const performing = handler.perform(job(60_000));
  setImmediate(() => disk.free());
  await expect(performing).rejects.toThrow(DiskSpaceFreed);
});

it('leaves other faults as they are while the disk has room', async () => {
  const outcome = stoppedWith('setup_failed');
  expect(await handlerOf(() => outcome).perform(job())).toBe(outcome);
  await expect(handlerOf(() => Promise.reject(new Error('Broken'))).perform(job())).rejects.toThrow('Broken');
});

it.each([
  ['a quota', { code: 'EDQUOT' }],
  ["git's words", new Error('The bundle cannot be read', { cause: new Error('write: Disk quota exceeded') })],
  ["git's words for an index", new Error("fatal: sha1 file 'index.lock' write error. Out of diskspace")],
  ["the database's disk", { code: '53100' }],
])('tries once more after %s, and not again with no more room', async (_, fault) => {
  const handler = handlerOf(() => Promise.reject(fault));
  await expect(handler.perform(job())).rejects.toThrow(DiskSpaceFreed);
  expect(await handler.perform(job())).toMatchObject(FULL);
});
