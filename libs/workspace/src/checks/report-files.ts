import { type ReportFile, UnreadableReportError } from '@andon/ecosystems';
import { createReadStream } from 'node:fs';
import { TextDecoder } from 'node:util';
import type { Found } from '../scan';

const MOST_FILES = 20_000;
const MOST_BYTES = 2 ** 29;

async function* chunksOf(path: string, location: Buffer): AsyncIterable<string> {
  let decoder: TextDecoder | undefined;
  try {
    for await (const bytes of createReadStream(location) as AsyncIterable<Buffer>) {
      decoder ??= new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8');
      yield decoder.decode(bytes, { stream: true });
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') throw error;
    throw new UnreadableReportError(`${path} may not be read.`);
  }
}

/** The regular files among these, by path. A link could lead to the host's files, and a pipe would never end. */
export function reportFiles(found: Iterable<[string, Found]>): ReportFile[] {
  const files = [...found].filter(([, { stat }]) => stat.isFile()).sort(([a], [b]) => (a < b ? -1 : 1));
  const bytes = files.reduce((sum, [, { stat }]) => sum + Number(stat.size), 0);
  if (files.length > MOST_FILES || bytes > MOST_BYTES)
    throw new UnreadableReportError(`Andon reads at most ${MOST_FILES} files of test results, and 512 MB in all.`);
  return files.map(([path, { location }]) => ({ path, chunks: () => chunksOf(path, location) }));
}
