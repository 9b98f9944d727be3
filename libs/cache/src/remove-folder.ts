import { execa } from 'execa';

/** Also removes folders that a command made read-only, as Go does with its modules. */
export async function removeFolder(folder: string): Promise<void> {
  await execa('sh', ['-c', 'rm -rf -- "$1" || { chmod -R u+rwX -- "$1"; rm -rf -- "$1"; }', 'sh', folder]);
}
