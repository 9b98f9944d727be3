import type { Files, Place, Plant } from './case-file';

const linesIn = (text: string): number => text.split('\n').length;

/** The change with the defect in it, and the lines that it takes there. Unset unless the clean text is there once. */
export function insertDefect(
  change: Files,
  { file, clean, planted }: Plant,
): { files: Files; place: Place } | undefined {
  const [before = '', after, ...more] = (change[file] ?? '').split(clean);
  if (after === undefined || more.length > 0 || clean === planted) return undefined;
  const from = linesIn(before);
  return {
    files: { ...change, [file]: before + planted + after },
    place: { file, from, to: from + linesIn(planted.trimEnd()) - 1 },
  };
}
