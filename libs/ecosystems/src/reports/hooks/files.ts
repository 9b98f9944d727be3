import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Files } from '../wrapper';

const NOT_SEARCHED = ['.git', 'node_modules'];
/** Sources are read once for each of their tests, and one file's tests end close together. */
const KEPT_TEXTS = 200;

function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

function* filesBelow(folder: string, name: RegExp): Generator<[path: string, stamp: string]> {
  for (const entry of orElse(() => readdirSync(folder, { withFileTypes: true }), [])) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && !NOT_SEARCHED.includes(entry.name)) yield* filesBelow(path, name);
    else if (entry.isFile() && name.test(entry.name)) yield [path, orElse(() => `${statSync(path).ctimeMs}`, '')];
  }
}

export function sandboxFiles(root: string): Files {
  const texts = new Map<string, string>();
  return {
    root,
    exists: existsSync,
    list: (folder) => orElse(() => readdirSync(folder), []),
    read(path) {
      if (texts.size > KEPT_TEXTS) texts.clear();
      const text = texts.get(path) ?? orElse(() => readFileSync(path, 'utf8'), '');
      texts.set(path, text);
      return text;
    },
    open: (path) => ({ path, chunks: () => createReadStream(path, 'utf8') }),
    find: (name) => new Map(filesBelow(root, name)),
  };
}
