import { type ImportRequest, MAX_LIBRARY_FILES } from '@andon/protocol';
import { refuse, unlessProblems, type Parsed, type Problem } from '@andon/settings';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join, posix, sep } from 'node:path';
import { readUserFile, unreadable } from '../user-file';

/** `text` is null for a file that is only reported. */
export type GivenFile = ImportRequest['files'][number];

const FOLDERS = /^(agents|workers|workflows|skills|scorers|automations|runners|benchmarks|routers|webhooks)(\/|$)/;
const READ = /^(factory|library)\.yaml$|^workflows\/[^/]+\.md$|\/((agent|worker|scorer)\.md|SKILL\.md)$/;
const MAX_DEPTH = 8;
const MAX_TOTAL_BYTES = 2 * 1024 * 1024;

/** Reads what an import needs, and runs nothing. A link may not lead out of the folder: its target would be uploaded. */
export async function readImportFolder(folder: string): Promise<Parsed<GivenFile[]>> {
  const files: GivenFile[] = [];
  const problems: Problem[] = [];
  let bytes = 0;
  const isFull = (): boolean => files.length > MAX_LIBRARY_FILES || bytes > MAX_TOTAL_BYTES;

  async function visit(root: string, path: string, depth: number): Promise<void> {
    const shown = join(folder, path);
    const real = await realpath(shown).catch(() => undefined);
    const isRead = READ.test(path);
    if (!isRead && !FOLDERS.test(path)) return void files.push({ path, text: null });
    if (!real?.startsWith(root + sep))
      return void problems.push({
        file: shown,
        line: 0,
        message: 'This link leads out of the folder, or nowhere. Put a copy in its place.',
      });
    if ((await stat(real)).isDirectory() && depth < MAX_DEPTH) return walk(root, path, depth + 1);
    if (!isRead) return void files.push({ path, text: null });
    const file = await readUserFile(shown);
    if (!file.ok) return void problems.push(...file.problems);
    bytes += Buffer.byteLength(file.value.text);
    files.push({ path, text: file.value.text });
  }

  async function walk(root: string, parent: string, depth: number): Promise<void> {
    for (const name of (await readdir(join(folder, parent))).sort()) {
      if (!name.startsWith('.') && !isFull()) await visit(root, posix.join(parent, name), depth);
    }
  }

  try {
    if (!(await stat(folder)).isDirectory()) return refuse(folder, 0, "This is a file. Name the library's folder.");
    await walk(await realpath(folder), '', 0);
  } catch (error) {
    return unreadable((error as NodeJS.ErrnoException).path ?? folder, error);
  }
  if (isFull())
    return refuse(folder, 0, `A library may have ${MAX_LIBRARY_FILES} files and 2 MB of definitions. Split this one.`);
  return unlessProblems(problems, files);
}
