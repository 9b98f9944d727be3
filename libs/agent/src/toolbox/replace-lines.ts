import { NUL_SIGN } from '@andon/git';
import { ANY_REDACTION } from '@andon/secrets';
import { diffArrays } from 'diff';
import { type Annotations, SECRET_ADVICE } from './annotations';
import { ToolFailure } from './failure';
import { byShownText, hiddenRestorer } from './restore-hidden';
import type { SavedFile } from './saved-file';
import { hiddenPatternOf, type Line } from './shown-lines';

/** Aligning takes the square of this. Past it, a line is still known by its text. */
const MOST_EDITS = 2000;

export const NO_ENCODING =
  'The file is not UTF-8 and has no byte-order mark, so its encoding is unknown, and \uFFFD stands for bytes that cannot be shown.';

export interface Replacement {
  file: SavedFile;
  lines: readonly Line[];
  /** The lines to replace are those from `start` up to `end`. */
  start: number;
  end: number;
  /** What the agent wrote for them. */
  written: string[];
  /** In place of the file's own, for each written line. */
  endings?: readonly string[];
}

interface Hunk {
  /** The unchanged lines that lead up to it. */
  kept: Line[];
  removed: Line[];
  added: string[];
}

/** An agent writes a file as it was shown. This gives each part that it left alone the bytes that it had. */
export function replaceLines(replacement: Replacement, annotations: Annotations): { content: Buffer; added: string[] } {
  const { file, lines, start, end, written, endings } = replacement;
  const old = lines.slice(start, end);
  const hunks = hunksOf(old, written);
  const moved = byShownText(hunks.flatMap(({ removed }) => removed));
  refuseAmbiguousLines(old, hunks, moved);
  const hidesSecret = lines.some(({ hidden }) =>
    hidden.some(({ shown, saved }) => ANY_REDACTION.test(shown) && shown !== saved),
  );

  const result: Pick<Line, 'saved' | 'ending'>[] = [];
  const fresh: string[] = [];
  for (const { kept, removed, added } of hunks) {
    for (const line of kept) result.push(line);
    const restoreHidden = hiddenRestorer(removed, added, moved);
    for (const [index, text] of added.entries()) {
      const pattern = hiddenPatternOf(file);
      const saved = text.replace(pattern, (sign: string, at: number) => {
        const known = restoreHidden(index, at, sign);
        if (known === undefined) fresh.push(sign);
        return known ?? asWritten(sign, file, hidesSecret);
      });
      fresh.push(text.replace(pattern, ''));
      const like = moved.get(text.trim()) ?? removed[Math.min(index, removed.length - 1)];
      result.push({ saved, ending: like?.ending ?? '' });
    }
  }
  annotations.refuseNotes(fresh.join('\n'), file.text);

  let ending = old[0]?.ending || lines[start - 1]?.ending || '\n';
  const middle = result.map((line, index) => {
    ending = endings?.[index] ?? (line.ending || ending);
    return line.saved + (index < result.length - 1 ? ending : (old.at(-1)?.ending ?? ''));
  });
  const whole = (part: readonly Line[]): string => part.map((line) => line.saved + line.ending).join('');
  return {
    content: file.bytesOf(whole(lines.slice(0, start)) + middle.join('') + whole(lines.slice(end))),
    added: hunks.flatMap(({ added }) => added),
  };
}

function hunksOf(old: Line[], written: string[]): Hunk[] {
  const shown = old.map((line) => line.shown);
  const changes = diffArrays(shown, written, { maxEditLength: MOST_EDITS });
  if (!changes) return [{ kept: [], removed: old, added: written }];
  let hunk: Hunk = { kept: [], removed: [], added: [] };
  const hunks = [hunk];
  let next = 0;
  for (const { added, removed, value } of changes) {
    const lines = added ? [] : old.slice(next, (next += value.length));
    if (added) hunk.added = value;
    else if (removed) hunk.removed = lines;
    else hunks.push((hunk = { kept: lines, removed: [], added: [] }));
  }
  return hunks;
}

/** Where one of several lines that look the same goes, or lines move past them, nothing tells which is which. */
function refuseAmbiguousLines(old: readonly Line[], hunks: readonly Hunk[], gone: ReadonlyMap<string, unknown>): void {
  const looks = byShownText(old.filter(({ hidden }) => hidden.length > 0));
  const unsure = hunks
    .flatMap(({ kept, removed, added }, index) => {
      const edges = [kept.at(-1), hunks[index + 1]?.kept[0]].filter((line) => line !== undefined);
      const here = new Set(removed.map(({ shown }) => shown.trim()));
      const hasMove = added.some((text) => text.trim() && gone.has(text.trim()) && !here.has(text.trim()));
      return edges.filter(({ shown }) => hasMove || gone.has(shown.trim()));
    })
    .find(({ shown }) => looks.get(shown.trim()) === null);
  if (!unsure) return;
  throw new ToolFailure(
    `Nothing was written. Several lines are shown as ${JSON.stringify(unsure.shown.slice(0, 80))} and differ in what ` +
      'Andon cannot show. Change the text beside them with edit_file, or use a command.',
  );
}

/** For a sign that nothing in the old lines accounts for. */
function asWritten(sign: string, file: SavedFile, hidesSecret: boolean): string {
  if (ANY_REDACTION.test(sign)) {
    if (!hidesSecret) return sign;
    throw new ToolFailure(
      `Nothing was written. ${sign} is Andon's mark for a credential in this file, and it is not clear which one belongs here. ${SECRET_ADVICE}`,
    );
  }
  if (!file.isBytes) return sign;
  if (file.hasEncoding && !sign.includes('\uFFFD') && !sign.includes(NUL_SIGN))
    return Buffer.from(sign).toString('latin1');
  throw new ToolFailure(
    `Nothing was written, because ${JSON.stringify(sign)} cannot be saved safely. ${NO_ENCODING} ` +
      'Add only ASCII, and change the text beside those bytes with edit_file.',
  );
}
