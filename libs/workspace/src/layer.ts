import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** By path. A file without text is deleted. */
export type FileTexts = Map<string, string | undefined>;

export async function writeFiles(folder: string, files: Iterable<[string, string | undefined]>): Promise<void> {
  for (const [path, text] of files) {
    if (text === undefined) continue;
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}

/** Writes the files into a new folder, and gives the paths of the deleted ones. */
export async function writeLayer(folder: string, files: FileTexts): Promise<string[]> {
  await mkdir(folder);
  await writeFiles(folder, files);
  return [...files.keys()].filter((path) => files.get(path) === undefined);
}
