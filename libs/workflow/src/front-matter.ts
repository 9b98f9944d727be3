import {
  cleanText,
  NOT_UTF8,
  parseYaml,
  refuse,
  type Located,
  type Parsed,
  type Problem,
  type TextFile,
} from '@andon/settings';
import type { z } from 'zod';

export interface MarkdownFile<T> extends Located<T> {
  bodyLines: string[];
  /** The number, in the file, of the first of `bodyLines`. */
  bodyLine: number;
}

/** Reads the YAML between the two lines of dashes that open a Markdown file. */
export function parseFrontMatter<T>(file: TextFile, schema: z.ZodType<T>): Parsed<MarkdownFile<T>> {
  const text = cleanText(file);
  if (!text.ok) return text;
  const lines = text.value.split('\n');
  const opening = lines.findIndex((line) => line.trim() !== '');
  if (lines[opening]?.trim() !== '---')
    return refuse(
      file.name,
      1,
      'The file must start with front matter: a line of ---, then YAML, then another line of ---.',
    );
  const closing = lines.findIndex((line, index) => index > opening && ['---', '...'].includes(line.trimEnd()));
  if (closing < 0)
    return refuse(file.name, opening + 1, 'The front matter that starts here never ends. Close it with a line of ---.');

  // Blank lines stand in for the opening, so that YAML's line numbers are the file's.
  const yaml = lines.slice(0, closing).fill('', 0, opening + 1);
  const header = parseYaml({ name: file.name, text: `${yaml.join('\n')}\n` }, schema);
  if (!header.ok) return header;
  return { ok: true, value: { ...header.value, bodyLines: lines.slice(closing + 1), bodyLine: closing + 2 } };
}

/** What follows the front matter, the same however its lines were ended. */
export const bodyOf = ({ bodyLines }: MarkdownFile<unknown>): string =>
  bodyLines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();

/** A body that is empty, or was saved in another encoding. `what` is its name in the message. */
export function bodyProblems(file: TextFile, markdown: MarkdownFile<unknown>, what: string): Problem[] {
  const { bodyLines, bodyLine } = markdown;
  if (bodyOf(markdown) === '')
    return [{ file: file.name, line: bodyLine - 1, message: `The ${what} is empty. Write it below this line.` }];
  return bodyLines.flatMap((text, index) =>
    text.includes('\uFFFD') ? [{ file: file.name, line: bodyLine + index, message: NOT_UTF8 }] : [],
  );
}
