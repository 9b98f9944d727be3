import { createReadStream } from 'node:fs';
import { codeOf, messageOf, Refusal } from './refusal';

/** The most that the API takes as a ticket or a file. */
const MAX_BYTES = 256 * 1024;

const CAUSES: Record<string, string> = {
  ENOENT: 'does not exist. Check the path',
  ENOTDIR: 'does not exist. Check the path',
  EISDIR: 'is a folder. Name a file',
  EACCES: 'may not be read. Check its permissions',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'is not UTF-8 text. Save it as UTF-8',
};

/** Reads a file, or standard input for `-`. Reading stops at the limit, so an endless input is refused at once. */
export async function readTextFile(path: string, what: string): Promise<string> {
  const refuse = (cause: string): Refusal =>
    new Refusal('bad_file', `The ${what} ${path === '-' ? 'on standard input' : path} ${cause}.`);
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > MAX_BYTES) throw refuse('is over 256 kB. Shorten it, and put long logs in a file in the repository');
      chunks.push(chunk);
    }
    const text = new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
    // In a patch, a line's ending can be part of the change.
    return what === 'patch' ? text : text.replaceAll('\r\n', '\n');
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : refuse(CAUSES[codeOf(error) ?? ''] ?? `cannot be read (${messageOf(error)})`);
  }
}
