import { execa } from 'execa';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Mount } from './mount';

/** A writable folder in the sandbox that starts as a stack of layers, and never changes them. */
export interface Volume {
  mount: Mount;
  /** The host folder in which every file written to the volume can be found. */
  written: string;
}

export interface VolumeRequest {
  at: string;
  /** Host folders, lowest first. */
  layers: readonly string[];
  /** A new host folder for the volume's own files. */
  folder: string;
  overlay: boolean;
}

export async function createVolume({ at, layers, folder, overlay }: VolumeRequest): Promise<Volume> {
  const written = join(folder, 'files');
  await mkdir(written, { recursive: true });
  if (overlay && layers.length > 0) {
    const work = join(folder, 'work');
    await mkdir(work);
    return { written, mount: { kind: 'overlay', at, layers, upper: written, work } };
  }
  // Hard links would be quicker, and would let a command write to a layer.
  for (const layer of layers) await execa('cp', ['-aT', '--reflink=auto', '--remove-destination', layer, written]);
  return { written, mount: { kind: 'write', at, from: written } };
}
