import { isSourceFile } from '@andon/ecosystems';
import iconv from 'iconv-lite';
import { isUtf8 } from 'node:buffer';

/** The longer mark first, since UTF-32LE's starts with UTF-16LE's. */
const WIDE = ['UTF-32LE', 'UTF-32BE', 'UTF-16LE', 'UTF-16BE'];
const OTHER_SOURCE = /\.(h|sh|ps1|pl|sql|html|css|vue|json|ya?ml|toml|xml)$/i;
const UNREADABLE = /\uFFFD|[^\P{Cc}\s]|[\p{Cs}\p{Co}\p{Cn}]/gu;

export const BOM = '\uFEFF';
/** What a NUL byte is shown as. */
export const NUL_SIGN = '␀';
/** As much of a file as git reads to tell whether it is binary. */
export const SAMPLE_BYTES = 8000;

/** Neither drops or adds a byte-order mark. */
export const decode = (bytes: Buffer, encoding: string): string => iconv.decode(bytes, encoding, { stripBOM: false });
export const encode = (text: string, encoding: string): Buffer => iconv.encode(text, encoding, { addBOM: false });
export const isKnownEncoding = (name: string): boolean => iconv.encodingExists(name);

export function hasBom(bytes: Buffer, encoding: string): boolean {
  const mark = encode(BOM, encoding);
  return bytes.subarray(0, mark.length).equals(mark);
}

/** UTF-16 or UTF-32, where a byte-order mark says so. No encoding is ever guessed. */
export const wideEncodingOf = (bytes: Buffer): string | undefined => WIDE.find((name) => hasBom(bytes, name));

/** One in which the text can be saved again as the same bytes. Latin-1 is no guess: it has a character for each byte. */
export const exactEncodingOf = (bytes: Buffer): string => wideEncodingOf(bytes) ?? (isUtf8(bytes) ? 'UTF-8' : 'latin1');

/** Git calls a file binary for one NUL byte, which UTF-16 is full of and a program can carry in a comment. */
export function isText(path: string, sample: Buffer): boolean {
  if (!sample.includes(0) || isSourceFile(path) || OTHER_SOURCE.test(path)) return true;
  const text = decode(sample, wideEncodingOf(sample) ?? 'UTF-8');
  return text.startsWith('#!') || (text.match(UNREADABLE)?.length ?? 0) < text.length / 10;
}
