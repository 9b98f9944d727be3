import { createHash } from 'node:crypto';

const BLOCK = /<!-- andon:record ([0-9a-f]{16}) -->\r?\n([^]*?)\r?\n<!-- andon:end -->/;

// A browser saves an edited body with CRLF.
const sealOf = (text: string): string =>
  createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex').slice(0, 16);

/** Andon's part of a body, with a seal that shows whether anyone has edited it since. */
export const recordBlock = (text: string): string =>
  `<!-- andon:record ${sealOf(text)} -->\n${text}\n<!-- andon:end -->`;

/** The body with a new record, or undefined if that would undo a person's edit. */
export function withRecord(body: string, text: string): string | undefined {
  const [, seal, old = ''] = BLOCK.exec(body) ?? [];
  return seal === sealOf(old) ? body.replace(BLOCK, () => recordBlock(text)) : undefined;
}
