import type { ChangedFile } from '../src';

/** A modified file whose one hunk holds these lines, each with its sign. */
export function changed(path: string, lines: string[] = ['+x'], more: Partial<ChangedFile> = {}): ChangedFile {
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  const patch = [`diff --git a/${path} b/${path}`, `--- a/${path}`, `+++ b/${path}`, '@@ -1 +1 @@', ...lines, ''].join(
    '\n',
  );
  return { path, status: 'modified', added: count('+'), removed: count('-'), patch, ...more };
}
