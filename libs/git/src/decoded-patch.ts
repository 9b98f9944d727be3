import { withTemporaryFolder } from '@andon/home';
import { execa } from 'execa';
import { isUtf8 } from 'node:buffer';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DiffFile } from './diff-file';
import { BOM, decode, encode, isText, SAMPLE_BYTES, wideEncodingOf } from './encoding';
import { type Git, NO_SETTINGS } from './git';

export const UNKNOWN_ENCODING = 'unknown';
const BINARY = 'binary';

/** A file's blobs. One that is added or deleted lacks one. */
export interface Objects {
  before?: string;
  after?: string;
}

interface Side {
  text: string;
  encoding: string;
}

/** For a file that git calls binary, or whose patch is not UTF-8: the change to its text, if it has one. */
export async function decodedPatch(git: Git, file: DiffFile, objects: Objects): Promise<Partial<DiffFile>> {
  const { path, previousPath = path } = file;
  const before = objects.before === undefined ? undefined : await sideOf(git, previousPath, objects.before);
  const after = objects.after === undefined ? undefined : await sideOf(git, path, objects.after);
  if (file.binary && (after ?? before)?.encoding === BINARY) return {};

  const hunks = await hunksOf(before?.text ?? '', after?.text ?? '');
  const lines = hunks.split('\n');
  const encodings = [...new Set([before, after].flatMap((side) => side?.encoding ?? []))];
  const header = [
    file.patch.split(/\n(?=--- |Binary files )/, 1)[0]?.trimEnd(),
    // Also tells `andon diff` that this patch cannot be applied.
    `encoding ${encodings.join(' to ')}`,
    `--- ${before ? quoted(`a/${previousPath}`) : '/dev/null'}`,
    `+++ ${after ? quoted(`b/${path}`) : '/dev/null'}`,
  ];
  return {
    binary: false,
    encodings,
    added: lines.filter((line) => line.startsWith('+')).length,
    removed: lines.filter((line) => line.startsWith('-')).length,
    patch: `${header.slice(0, hunks ? 4 : 2).join('\n')}\n${hunks}`,
  };
}

const quoted = (path: string): string => (/["\\\p{Cc}]/u.test(path) ? JSON.stringify(path) : path);

async function sideOf(git: Git, path: string, object: string): Promise<Side> {
  if (!isText(path, await git.head(['cat-file', 'blob', object], SAMPLE_BYTES))) return { text: '', encoding: BINARY };
  const bytes = await git.bytes(['cat-file', 'blob', object]);
  // Without a NUL it has no line break as UTF-16, and decoding would turn readable text into other characters.
  const wide = bytes.includes(0) ? wideEncodingOf(bytes) : undefined;
  if (!wide) return { text: withBytesSpelt(bytes), encoding: isUtf8(bytes) ? 'UTF-8' : UNKNOWN_ENCODING };
  const text = decode(bytes, wide);
  const isWhole = !/\p{Cs}/u.test(text) && encode(text, wide).equals(bytes);
  return { text: text.slice(BOM.length), encoding: isWhole ? wide : `damaged ${wide}` };
}

/** As U+FFFD, every byte that is not UTF-8 would look like every other, and a change to one like none. */
const withBytesSpelt = (bytes: Buffer): string =>
  bytes.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
    const part = Buffer.from(run, 'latin1');
    return isUtf8(part) ? part.toString() : part.toString('hex').toUpperCase().replace(/../g, '‹$&›');
  });

async function hunksOf(before: string, after: string): Promise<string> {
  if (before === after) return '';
  return withTemporaryFolder('andon-diff-', async (cwd) => {
    await Promise.all([writeFile(join(cwd, 'before'), before), writeFile(join(cwd, 'after'), after)]);
    const env = { PATH: process.env.PATH, GIT_DIR: '/nonexistent', ...NO_SETTINGS };
    const options = { cwd, env, extendEnv: false, reject: false, stripFinalNewline: false } as const;
    const { stdout, stderr, exitCode } = await execa(options)`git diff --no-index --text before after`;
    const start = stdout.indexOf('\n@@');
    if (exitCode !== 1 || start < 0) throw new Error(`git diff failed: ${stderr}`);
    return stdout.slice(start + 1);
  });
}
