import { NUL_SIGN } from '@andon/git';
import { ANY_REDACTION, REDACTION, type Secrets } from '@andon/secrets';
import type { SavedFile } from './saved-file';

/** A part of a line that an agent cannot type as the file has it. */
export interface Hidden {
  /** Where it starts in the line as shown. */
  at: number;
  shown: string;
  saved: string;
}

export interface Line {
  /** As `read_file` gives it. */
  shown: string;
  saved: string;
  /** Empty for the last line, which is itself empty after a final line break. */
  ending: string;
  hidden: Hidden[];
}

const REDACTED = ANY_REDACTION.source;
const IN_TEXT = new RegExp(`${REDACTED}|[\\0${NUL_SIGN}]`, 'g');
// In Shift-JIS, GBK and Big5 a character's second byte can look like ASCII, so it is never parted from the first.
const IN_BYTES = new RegExp(`${REDACTED}|(?:[^\\x01-\\x7f](?:(?!${REDACTED})[\\x30-\\x7e])?)+`, 'g');

/** Finds the parts that may be hidden, both in a file's text and in what an agent wrote for it. */
export const hiddenPatternOf = (file: SavedFile): RegExp => (file.isBytes ? IN_BYTES : IN_TEXT);

/** A lone CR ends a line only in a file that has no other line break. */
export const lineBreakOf = ({ text }: SavedFile): RegExp =>
  text.includes('\r') && !text.includes('\n') ? /(\r\n?|\n)/ : /(\r?\n)/;

export function linesOf(file: SavedFile, secrets: Pick<Secrets, 'locateKnown'>): Line[] {
  const hasSecret = secrets.locateKnown(file.text).length > 0;
  const show = (saved: string): string =>
    (file.isBytes ? Buffer.from(saved, 'latin1').toString() : saved).replaceAll('\0', NUL_SIGN);

  function lineOf(saved: string, ending: string): Line {
    const line: Line = { shown: '', saved, ending, hidden: [] };
    let from = 0;
    const hide = (start: number, end: number, shown: string): void => {
      line.shown += saved.slice(from, start);
      if (shown) line.hidden.push({ at: line.shown.length, shown, saved: saved.slice(start, end) });
      line.shown += shown;
      from = end;
    };
    const spans = hasSecret ? secrets.locateKnown(saved) : [];
    for (const { start, end } of [...spans, { start: saved.length, end: undefined }]) {
      const offset = from;
      for (const { index, 0: part } of saved.slice(offset, start).matchAll(hiddenPatternOf(file)))
        hide(offset + index, offset + index + part.length, show(part));
      hide(start, end ?? start, end === undefined ? '' : REDACTION);
    }
    return line;
  }

  const parts = file.text.split(lineBreakOf(file));
  return parts.flatMap((part, index) => (index % 2 === 0 ? lineOf(part, parts[index + 1] ?? '') : []));
}
