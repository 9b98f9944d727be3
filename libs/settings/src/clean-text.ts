import { MAX_FILE_BYTES, refuse, type Parsed, type TextFile } from './problem';

export const TOO_LARGE = `The file is larger than ${MAX_FILE_BYTES / 1024} kB. Check that it is the right file, or shorten it.`;
export const NOT_UTF8 = 'This is not UTF-8 text. Save the file as UTF-8.';

/** A file's text with no byte-order mark and with `\n` at the end of each line. */
export function cleanText(file: TextFile): Parsed<string> {
  if (file.text.length > MAX_FILE_BYTES) return refuse(file.name, 0, TOO_LARGE);
  const text = file.text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const binaryLine = text.split('\n').findIndex((line) => line.includes('\0')) + 1;
  return binaryLine > 0 ? refuse(file.name, binaryLine, NOT_UTF8) : { ok: true, value: text };
}
