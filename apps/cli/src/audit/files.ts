import { readPublicKey, type PublicKey } from '@andon/audit';
import { codeOf, EXIT, messageOf, Refusal } from '@andon/home';
import { createReadStream } from 'node:fs';
import { readTextFile } from '../runs/text-file';

/** Far above any event, which must fit in one message on the bus. */
const MAX_LINE_CHARACTERS = 16 * 2 ** 20;

export async function readKeyFile(path: string): Promise<PublicKey> {
  const key = readPublicKey(await readTextFile(path, 'key file'));
  if (key) return key;
  throw new Refusal('bad_key', `${path} holds no Ed25519 public key. Make it with \`andon audit key > FILE\`.`);
}

/** The lines of a file, or of standard input for `-`, in bounded memory. */
export async function* linesOfFile(path: string): AsyncIterable<string> {
  let rest = '';
  try {
    for await (const text of (path === '-' ? process.stdin : createReadStream(path)).setEncoding('utf8')) {
      const [first = '', ...others] = (text as string).split('\n');
      const lines = [rest + first, ...others];
      rest = lines.pop() ?? '';
      if (rest.length > MAX_LINE_CHARACTERS) {
        throw new Refusal('bad_file', `${path} has a line of over 16 MB, so it is no export.`, EXIT.failed);
      }
      for (const line of lines) yield line;
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause =
      codeOf(error) === 'ENOENT' ? 'does not exist. Check the path' : `cannot be read (${messageOf(error)})`;
    throw new Refusal('bad_file', `${path} ${cause}.`);
  }
  yield rest;
}
