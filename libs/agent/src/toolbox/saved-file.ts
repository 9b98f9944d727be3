import { BOM, decode, encode, hasBom, isKnownEncoding, SAMPLE_BYTES, wideEncodingOf } from '@andon/git';
import { isUtf8 } from 'node:buffer';
import { ToolFailure } from './failure';

/** Prints a line with the encoding that the repository's attributes give the file `$1`. */
export const PRINT_DECLARED_ENCODING = `
  printf '%s\\n' "$(git check-attr -z working-tree-encoding -- "$1" 2>&- | tail -z -n1 | tr -d '\\000')"`;

/** The encoding that a byte-order mark or the repository names, other than UTF-8. */
export function statedEncodingOf(bytes: Buffer, declared = ''): string | undefined {
  const name = declared.replace(/-BOM$/i, '').replace(/^UTF-?(16|32)$/i, 'UTF-$1LE');
  return wideEncodingOf(bytes) ?? (isKnownEncoding(name) && !/^UTF-?8$/i.test(name) ? name : undefined);
}

/** A file's text, from which its bytes can be made again exactly. */
export interface SavedFile {
  /** Without its byte-order mark. Where `isBytes`, one character to a byte. */
  text: string;
  isBytes: boolean;
  /** Whether anything says how a character other than ASCII is to be written. */
  hasEncoding: boolean;
  bytesOf(text: string): Buffer;
}

export function openSaved(bytes: Buffer, declared = ''): SavedFile {
  const stated = statedEncodingOf(bytes, declared);
  if (!stated && isMostlyNul(bytes)) throw unsafe('binary, or UTF-16 without a byte-order mark');
  const encoding = stated ?? 'UTF-8';
  if (!stated && !isUtf8(bytes)) {
    const bom = bytes.subarray(0, hasBom(bytes, encoding) ? Buffer.byteLength(BOM) : 0);
    const bytesOf = (text: string): Buffer => Buffer.concat([bom, Buffer.from(text, 'latin1')]);
    return { text: bytes.toString('latin1', bom.length), isBytes: true, hasEncoding: bom.length > 0, bytesOf };
  }

  const whole = decode(bytes, encoding);
  if (!encode(whole, encoding).equals(bytes)) throw unsafe(`marked as ${encoding} and is not valid ${encoding}`);
  // Git refuses to commit such a file without its mark.
  const bom = whole.startsWith(BOM) || (!whole && /^UTF-?(16|32)(.E-BOM)?$/i.test(declared)) ? BOM : '';
  function bytesOf(text: string): Buffer {
    const saved = bom && text.startsWith(BOM) ? text : bom + text;
    const content = encode(saved, encoding);
    if (!stated || decode(content, encoding) === saved) return content;
    throw new ToolFailure(
      `Nothing was written. The file is saved as ${encoding}, which lacks a character of the text.`,
    );
  }
  return { text: whole.slice(bom.length), isBytes: false, hasEncoding: true, bytesOf };
}

function isMostlyNul(bytes: Buffer): boolean {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  return sample.filter((byte) => byte === 0).length > sample.length / 4;
}

const unsafe = (state: string): ToolFailure =>
  new ToolFailure(
    `Nothing was written. The file is ${state}, so no edit of its text is safe. Change it with a command, or delete it and write it anew.`,
  );
