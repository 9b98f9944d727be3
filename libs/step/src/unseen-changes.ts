import { BOM, type DiffFile, NUL_SIGN, UNKNOWN_ENCODING } from '@andon/git';
import { linesOf } from '@andon/guards';
import { ANY_REDACTION } from '@andon/secrets';

// Not the joiners and selectors that emoji and several scripts need, nor a byte-order mark at the start of a line.
const INVISIBLE =
  /\r(?!\n)|(?<!^[-+ ]?)\uFEFF|(?<=[ -~])[\u200C\u200D]|(?![\t\n\r\uFEFF]|\u200C|\u200D|\uFE0F)[\p{DI}\p{Cc}\u2028\u2029]/gmu;
const MODES: Record<string, string> = { 100644: 'a plain file', 100755: 'an executable', 120000: 'a symbolic link' };

/** Characters that hide or reorder code would show a reader something other than what runs. */
export const spellInvisible = (text: string): string =>
  text.replace(INVISIBLE, (sign) => `‹U+${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}›`);

/** What a reader of a file's patch cannot see, or would easily miss. */
export function describeUnseen(file: DiffFile): string[] {
  const { binary, mode, previousMode, linkTarget, encodings = [], status } = file;
  const [removed, added] = [linesOf(file, '-'), linesOf(file, '+')];
  const hasMore = (test: (line: string) => boolean, lines = added, than = removed): boolean =>
    lines.filter(test).length > than.filter(test).length;
  const hasBom = (line: string): boolean => line.startsWith(BOM);
  const stays = status !== 'added' && status !== 'deleted';
  const wide = encodings.find((name) => /UTF-(16|32)/.test(name));
  const endings = countNewEndings(removed, added);

  const facts = [
    binary && `is binary, so its content is left out. It was ${status}, and nobody has read what changed.`,
    previousMode && `was ${MODES[previousMode] ?? previousMode}, and is now ${MODES[mode] ?? mode}.`,
    linkTarget !== undefined && `is a symbolic link to ${spellInvisible(linkTarget)}, and its patch shows only that.`,
    encodings.length > 1 && `changes its encoding from ${encodings.join(' to ')}.`,
    wide && `is shown decoded from ${wide}. Bytes in another encoding would read as unrelated characters.`,
    encodings.includes(UNKNOWN_ENCODING) &&
      'has bytes that are not UTF-8. Each is shown in hexadecimal, between ‹ and ›.',
    stays && hasMore(hasBom, removed, added) && 'loses its byte-order mark.',
    stays && hasMore(hasBom) && 'gains a byte-order mark.',
    endings > 0 && `changes only the line ending, between CRLF and LF, on ${endings} of its lines.`,
    added.some((line) => line.includes(NUL_SIGN)) && `has ${NUL_SIGN} in new lines, which is how a NUL byte is shown.`,
    added.some((line) => spellInvisible(`${line}\n`) !== `${line}\n`) &&
      'has invisible characters in new lines. Each is shown by its code point, between ‹ and ›.',
    hasMore((line) => ANY_REDACTION.test(line)) &&
      "gains the words of Andon's mark for a secret as its real text. See that they do not take the place of a value.",
  ];
  return facts.flatMap((fact) => (fact ? `${file.path} ${fact}` : []));
}

function countNewEndings(removed: readonly string[], added: readonly string[]): number {
  const before = new Set(removed);
  return added.filter((line) => !before.has(line) && before.has(line.endsWith('\r') ? line.slice(0, -1) : `${line}\r`))
    .length;
}
