import { stripVTControlCharacters } from 'node:util';
import { colors } from './output';
import { oneLine } from './text';

const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;

/** Lines with aligned columns. Cells may carry colours. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(cell))));
  return rows.map((row) =>
    row
      .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell)))
      .join('  ')
      .trimEnd(),
  );
}

export const headings = (...names: string[]): string[] => names.map((name) => colors.dim(name));

/** A table of others' text, under its headings. */
export const textTable = (names: string[], rows: string[][]): string[] =>
  table([headings(...names), ...rows.map((row) => row.map(oneLine))]);

/** Names beside their values. One without a value is left out. */
export const factTable = (facts: Record<string, string | null | undefined>): string[] =>
  table(Object.entries(facts).flatMap(([name, value]) => (value ? [[colors.dim(name), oneLine(value)]] : [])));
