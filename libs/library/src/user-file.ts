import { MAX_FILE_BYTES, refuse, TOO_LARGE, type Parsed, type TextFile } from '@andon/settings';
import { lstat, readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';

/** Reads a settings, workflow or agent file. One that is missing, unreadable or too large is a problem. */
export async function readUserFile(path: string): Promise<Parsed<TextFile>> {
  try {
    const status = await stat(path);
    // Reading a pipe or a device might never end.
    if (!status.isFile()) return refuse(path, 0, 'This is not an ordinary file. Check the path.');
    if (status.size > MAX_FILE_BYTES) return refuse(path, 0, TOO_LARGE);
    return { ok: true, value: { name: path, text: await readFile(path, 'utf8') } };
  } catch (error) {
    return unreadable(path, error);
  }
}

export function unreadable(path: string, error: unknown): Parsed<never> {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT') return refuse(path, 0, 'There is no such file or folder. Check the path, and any link on it.');
  return refuse(path, 0, `This cannot be read (${code}). Check the path and its permissions.`);
}

/** A broken link or a closed folder is not absent: taking it so would silently drop the operator's settings. */
export async function isAbsent(path: string): Promise<boolean> {
  return lstat(path).then(
    () => false,
    ({ code }: NodeJS.ErrnoException) => code === 'ENOENT' || code === 'ENOTDIR',
  );
}

/** Refuses a `.yml` file that stands where the `.yaml` one is missing, because its limits would not apply. */
export async function misnamed(path: string): Promise<Parsed<never> | undefined> {
  const sibling = path.replace(/\.yaml$/, '.yml');
  if (await isAbsent(sibling)) return undefined;
  return refuse(sibling, 0, `Andon reads only ${basename(path)}. Rename this file.`);
}
