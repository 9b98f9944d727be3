import { testLinesOf } from '@andon/ecosystems';
import type { Restoration } from '@andon/git';
import type { Hunk } from '@andon/run';
import { diffArrays } from 'diff';
import type { FileVersions } from '../verdict/change-facts';

/** Lines that the change replaces with others. */
export interface Edit extends Hunk {
  removed: string[];
  added: string[];
  /** It belongs to tests that stand inside a source file. */
  isTest: boolean;
  /** How many lines of the change's version stand before it. */
  offset: number;
}

export const splitLines = (text = ''): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Without context, so that two edits with one line between them are two. */
export function editsOf({ path, before, after }: FileVersions): Edit[] {
  const tagged = (text: string | undefined): { line: string; isTest: boolean }[] => {
    const lines = splitLines(text);
    const inTests = testLinesOf(path, lines);
    return lines.map((line, index) => ({ line, isTest: inTests[index] ?? false }));
  };
  const parts = diffArrays(tagged(before), tagged(after), {
    comparator: (a, b) => a.line === b.line && a.isTest === b.isTest,
  });
  const edits: Omit<Edit, keyof Hunk>[] = [];
  let offset = 0;
  for (const { value, added, removed } of parts) {
    for (const { line, isTest } of value) {
      if (added || removed) {
        let edit = edits.findLast((each) => each.isTest === isTest);
        if (!edit || edit.offset + edit.added.length !== offset)
          edits.push((edit = { offset, isTest, removed: [], added: [] }));
        edit[added ? 'added' : 'removed'].push(line);
      }
      if (!removed) offset++;
    }
  }
  return edits.map((edit) => ({
    ...edit,
    file: path,
    startLine: edit.offset + Math.min(1, edit.added.length),
    endLine: edit.offset + edit.added.length,
  }));
}

/** The change's version of the file, without these edits, which are in the file's order. */
export function putBack({ path, before, after }: FileVersions, edits: readonly Edit[]): Restoration {
  let lines = splitLines(after);
  for (const { offset, added, removed } of edits.toReversed())
    lines = [...lines.slice(0, offset), ...removed, ...lines.slice(offset + added.length)];
  return before === undefined && lines.length === 0 ? { path } : { path, text: lines.join('') };
}
