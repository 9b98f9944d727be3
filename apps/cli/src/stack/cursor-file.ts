import { messageOf, Refusal } from '../refusal';
import { readIfPresent, writePrivate } from './files';

function refusal(file: string, cause: string): Refusal {
  return new Refusal('bad_usage', `${file} cannot keep a cursor (${cause}). Give --cursor-file a new file.`);
}

/** Any other file is refused, so that a slip of the hand overwrites nothing. */
export function readCursor(file: string): string | undefined {
  try {
    const text = readIfPresent(file)?.trim();
    if (text && !/^\d+$/.test(text)) throw new Error('it holds something else');
    return text;
  } catch (error) {
    throw refusal(file, messageOf(error));
  }
}

export function saveCursor(file: string, cursor: string): void {
  try {
    writePrivate(file, `${cursor}\n`);
  } catch (error) {
    throw refusal(file, messageOf(error));
  }
}
