import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { WrittenCase } from './case-file';
import { writeFiles } from './scratch-repository';

export const within = <T>(folder: string, files: Record<string, T>): Record<string, T> =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

/** The case's own file comes last, so that a set never holds half a case. Gives that file. */
export async function writeCase(
  set: string,
  name: string,
  content: WrittenCase,
  attachments: Record<string, string | Uint8Array>,
): Promise<string> {
  const file = join(set, `${name}.yaml`);
  await mkdir(set, { recursive: true });
  await writeFiles(set, attachments);
  await writeFile(file, stringify(content, { lineWidth: 0, aliasDuplicateObjects: false }), { flag: 'wx' });
  return file;
}
