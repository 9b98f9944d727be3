import { parseDiff, type ChangeData, type FileData, type HunkData } from 'react-diff-view';

/** A browser lays out a table as a whole, so a long file is drawn as many short ones. */
const BLOCK_LINES = 200;

export interface Block {
  hunk: HunkData;
  /** Whether its hunk starts here. */
  opens: boolean;
}

export const blocksOf = (file: FileData): Block[] =>
  file.hunks.flatMap((hunk) =>
    Array.from({ length: Math.ceil(hunk.changes.length / BLOCK_LINES) }, (_, index) => ({
      hunk: { ...hunk, changes: hunk.changes.slice(index * BLOCK_LINES, (index + 1) * BLOCK_LINES) },
      opens: index === 0,
    })),
  );

export const changesOf = (file: FileData): ChangeData[] => file.hunks.flatMap((hunk) => hunk.changes);

// Git ends a name that holds a space with a tab.
export const pathOf = (file: FileData): string =>
  (file.type === 'delete' ? file.oldPath : file.newPath).replace(/\t$/, '');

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

export interface ChangedFile extends FileData {
  /** What git says of it beside its lines, such as that it became executable. The parser would drop this. */
  remarks: string[];
}

const REMARK = /^(old mode|new mode|new file mode (?!100644)|Binary files)/;

export const filesOf = (patch: string): ChangedFile[] =>
  revealed(patch)
    .split(/(?<![^\n])(?=diff --git )/)
    .flatMap((section) => {
      const remarks = section.split('\n', 6).filter((line) => REMARK.test(line));
      return section ? parseDiff(section).map((file) => ({ ...file, remarks })) : [];
    });
