import { messageOf, Refusal } from '@andon/home';
import { readIfPresent, writePrivate } from '../stack/files';

/** Where a reader stands in the log. The hash tells that log from any other. */
export interface Cursor {
  after?: string;
  afterHash?: string;
}

function refusal(file: string, cause: string): Refusal {
  return new Refusal('bad_usage', `${file} cannot be used as a cursor file (${cause}). Give --cursor-file a new file.`);
}

/** Any other file is refused, so that a slip of the hand overwrites nothing. */
export function readCursor(file: string): Cursor | undefined {
  try {
    const text = readIfPresent(file)?.trim();
    if (!text) return undefined;
    const [, after, afterHash] = /^(\d+)(?:\s+([0-9a-f]{64}))?$/.exec(text) ?? [];
    if (!after) throw new Error('it holds something else');
    return { after, afterHash };
  } catch (error) {
    throw refusal(file, messageOf(error));
  }
}

export function saveCursor(file: string, { after, afterHash = '' }: Cursor): void {
  try {
    writePrivate(file, `${after} ${afterHash}\n`);
  } catch (error) {
    throw refusal(file, messageOf(error));
  }
}
