import { parseDiff, type ChangeData, type FileData, type HunkData } from 'react-diff-view';
import { headingOf, type Heading } from './heading';

/** A browser lays out a table as a whole, so a long file is drawn as many short ones. */
const BLOCK_LINES = 200;

export interface Block {
  hunk: HunkData;
  /** Whether its hunk starts here. */
  opens: boolean;
}

export const blocksOf = (file: ChangedFile): Block[] =>
  file.hunks.flatMap((hunk) =>
    Array.from({ length: Math.ceil(hunk.changes.length / BLOCK_LINES) }, (_, index) => ({
      hunk: { ...hunk, changes: hunk.changes.slice(index * BLOCK_LINES, (index + 1) * BLOCK_LINES) },
      opens: index === 0,
    })),
  );

export const changesOf = (file: ChangedFile): ChangeData[] => file.hunks.flatMap((hunk) => hunk.changes);

export function newLineOf(change: ChangeData): number | undefined {
  if (change.type === 'delete') return undefined;
  return change.type === 'insert' ? change.lineNumber : change.newLineNumber;
}

/** Characters that reorder or hide code would show a reader something other than what runs. */
const revealed = (patch: string): string =>
  patch.replace(
    /[\p{Bidi_Control}\u200B\u2028\u2029]/gu,
    (character) => `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`,
  );

export type ChangedFile = Heading & Pick<FileData, 'type' | 'hunks'>;

export const filesOf = (patch: string): ChangedFile[] =>
  revealed(patch)
    .split(/(?<![^\n])(?=diff --git )/)
    .flatMap((section) =>
      (section ? parseDiff(section) : []).map(({ type, hunks }) => ({ type, hunks, ...headingOf(section) })),
    );
