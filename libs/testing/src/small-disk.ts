import { execa } from 'execa';
import assert from 'node:assert';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export type SmallDisk = Awaited<ReturnType<typeof mountSmallDisk>>;

/** A tmpfs over `folder`, in a mount namespace of its own, so that it needs no root and cannot be left behind. */
export async function mountSmallDisk(folder: string, options: string) {
  mkdirSync(folder, { recursive: true });
  const script = 'mount -t tmpfs -o "$1" small "$0" && echo mounted && exec cat';
  const holder = execa('unshare', ['--user', '--map-root-user', '--mount', 'sh', '-c', script, folder, options]);
  await Promise.race([once(holder.stdout, 'data'), holder]);
  const enter = ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
  /** Where this process finds the disk. */
  const outside = `/proc/${holder.pid}/root${folder}`;
  const filler = join(outside, 'filler');

  function untilFull(write: (index: number) => void) {
    mkdirSync(filler, { recursive: true });
    const writeAll = () => {
      for (let index = 0; index < 10_000; index += 1) write(index);
    };
    assert.throws(writeAll, { code: 'ENOSPC' });
  }

  return {
    outside,
    enter,
    fill: () => untilFull((index) => writeFileSync(join(filler, `${index}`), Buffer.alloc(2 ** 22))),
    useUpInodes: () => untilFull((index) => writeFileSync(join(filler, `${index}`), '')),
    free: () => rmSync(filler, { recursive: true, force: true }),
    resize: (size: string) => execa('nsenter', [...enter.slice(1), 'mount', '-o', `remount,size=${size}`, folder]),
    async close() {
      holder.stdin.end();
      await holder;
    },
  };
}
