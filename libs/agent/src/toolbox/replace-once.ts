import { REDACTION } from '@andon/secrets';
import type { Annotations } from './annotations';
import { ToolFailure } from './failure';
import { NO_ENCODING, replaceLines } from './replace-lines';
import type { SavedFile } from './saved-file';
import { type Hidden, type Line, lineBreakOf, linesOf } from './shown-lines';

export interface Edit {
  oldText: string;
  newText: string;
}

/** Replaces the one place where `oldText` stands in the file as it is shown. CRLF and LF match each other. */
export function replaceOnce(
  file: SavedFile,
  { oldText, newText }: Edit,
  annotations: Annotations,
): { content: Buffer; added: string[]; line: number } {
  const lines = linesOf(file, annotations.secrets);
  const text = lines.map(({ shown }) => shown).join('\n');
  const withLineFeeds = (given: string): string => given.replace(new RegExp(lineBreakOf(file), 'g'), '\n');
  const [before, after] = [withLineFeeds(oldText), withLineFeeds(newText)];
  if (before === after) throw new ToolFailure('oldText and newText are the same, so nothing would change.');

  const lineAt = (index: number): number => text.slice(0, index).split('\n').length;
  const index = text.indexOf(before);
  if (index === -1) throw new ToolFailure(noMatch(file));
  const second = text.indexOf(before, index + 1);
  if (second !== -1) {
    throw new ToolFailure(
      `oldText matches more than once, first at lines ${lineAt(index)} and ${lineAt(second)}. ` +
        'Add neighbouring lines until it matches once.',
    );
  }

  const [start, end] = [lineAt(index) - 1, lineAt(index + before.length)];
  const opening = text.slice(text.slice(0, index).lastIndexOf('\n') + 1, index);
  const [closing = ''] = text.slice(index + before.length).split('\n', 1);
  const written = (opening + after + closing).split('\n');
  refuseCutRedaction(lines[start], opening.length);
  refuseCutRedaction(lines[end - 1], (lines[end - 1]?.shown.length ?? 0) - closing.length);
  const unchanged = written.findIndex((line, at) => line !== lines[start + at]?.shown);
  return {
    ...replaceLines({ file, lines, start, end, written }, annotations),
    line: start + 1 + Math.max(0, unchanged),
  };
}

/** What is left of a mark would be saved in place of the secret. */
function refuseCutRedaction(line: Line | undefined, column: number): void {
  const isCut = ({ at, shown, saved }: Hidden): boolean =>
    shown === REDACTION && saved !== shown && at < column && column < at + shown.length;
  if (line?.hidden.some(isCut))
    throw new ToolFailure(`oldText starts or ends inside ${REDACTION}, which is Andon's mark for a credential.`);
}

const noMatch = (file: SavedFile): string =>
  'oldText was not found. Read the file again and copy the text exactly, with its indentation and no line numbers.' +
  (file.hasEncoding ? '' : ` ${NO_ENCODING}`);
