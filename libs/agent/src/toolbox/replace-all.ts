import { BOM } from '@andon/git';
import type { Annotations } from './annotations';
import { ToolFailure } from './failure';
import { replaceLines } from './replace-lines';
import type { SavedFile } from './saved-file';
import { type Line, lineBreakOf, linesOf } from './shown-lines';

const NUMBERED = /^\d+\t/;

export interface WholeText {
  text: string;
  /** How far the agent has read a file that was too long for one result. */
  readUpTo?: number;
  /** Its lines may start with numbers of their own. */
  isTable?: boolean;
}

/** Gives a file a whole new text, and keeps what `read_file` does not show of how it is saved. */
export function replaceAll(
  file: SavedFile,
  { text, readUpTo, isTable }: WholeText,
  annotations: Annotations,
): { content: Buffer; added: string[] } {
  const lines = linesOf(file, annotations.secrets);
  const lineBreak = lineBreakOf(file);
  const parts = (file.isBytes && file.hasEncoding ? text.replace(new RegExp(`^${BOM}`), '') : text).split(lineBreak);
  const written = parts.filter((_, index) => index % 2 === 0);
  const given = parts.filter((_, index) => index % 2 === 1);
  const shown = lines.map((line) => line.shown);
  if (readUpTo !== undefined) refuseLostEnd(shown, written, readUpTo);
  if (!isTable) refuseNumbers(shown, written);
  keepFinalBreak(lines, written);
  // Nobody types CRLF by accident.
  const endings = given.includes('\r\n') && !file.text.includes('\r') ? given : undefined;
  return replaceLines({ file, lines, start: 0, end: lines.length, written, endings }, annotations);
}

/** A last line that stays as it is also ends as it did. */
function keepFinalBreak(lines: readonly Line[], written: string[]): void {
  const [hadBreak, hasBreak] = [lines.at(-1)?.shown === '', written.at(-1) === ''];
  const last = lines.at(hadBreak ? -2 : -1)?.shown;
  if (hadBreak === hasBreak || !last || last !== written.at(hasBreak ? -2 : -1)) return;
  if (hadBreak) written.push('');
  else written.pop();
}

function refuseNumbers(shown: readonly string[], written: readonly string[]): void {
  const filled = written.filter(Boolean);
  const isListing = filled.length > 0 && filled.every((line, index) => line.startsWith(`${index + 1}\t`));
  if (!isListing || !shown.some(Boolean) || shown.some((line) => NUMBERED.test(line))) return;
  throw new ToolFailure(
    "Nothing was written. Each line starts with its number and a tab, as in read_file's result. Leave those out.",
  );
}

/** Text that repeats the part which was read, and has nothing of the rest, was taken for the whole file. */
function refuseLostEnd(shown: readonly string[], written: readonly string[], readUpTo: number): void {
  const [seen, now] = [new Set(shown.slice(0, readUpTo)), new Set(written)];
  const unseen = shown.slice(readUpTo).filter((line) => line && !seen.has(line));
  const repeated = [...seen].filter((line) => now.has(line));
  if (unseen.length === 0 || unseen.some((line) => now.has(line)) || repeated.length <= seen.size / 2) return;
  throw new ToolFailure(
    `Nothing was written. You have read this file up to line ${readUpTo}, and this text would drop the rest. ` +
      `Use edit_file, or first read on with startLine ${readUpTo + 1}.`,
  );
}
