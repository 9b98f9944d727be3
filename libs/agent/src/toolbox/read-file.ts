import { BOM, isText, NUL_SIGN, SAMPLE_BYTES } from '@andon/git';
import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import type { Annotations } from './annotations';
import { defineTool, filePath, linesThatFit, MAX_RESULT_BYTES, type ToolContext } from './define';
import { ToolFailure } from './failure';
import { asArgument, resolveFile } from './paths';
import { PRINT_DECLARED_ENCODING, statedEncodingOf } from './saved-file';
import { REQUIRE_FILE, REQUIRE_ICONV, runScript } from './script';

const MAX_LINES = 2000;
const LINE_BYTES = 2000;
const LONE_LINE_BYTES = MAX_RESULT_BYTES - 200;
/** Fetched on both sides of the part of a line that is shown, so that a secret is known although it lies across a cut. */
const MARGIN_BYTES = 4096;

// Prints the declared encoding, the file's start in base64, the count of lines, and the selection in base64.
const SCRIPT = `${REQUIRE_FILE}${PRINT_DECLARED_ENCODING}
  head -c ${SAMPLE_BYTES} "$1" | base64 -w0; echo
  text() { if [ "$2" ]; then iconv -c -f "$2" -t UTF-8 "$1"; else cat "$1"; fi; }
  [ -z "$2" ] || iconv -f "$2" -t UTF-8 /dev/null || exit
  text "$1" "$2" | grep -ac ''
  text "$1" "$2" | tail -n "+$3" | head -n "$4" | cut -b "$5-$6" | head -c "$7" | base64 -w0`;

const position = z.int().positive().max(1e12);

export const readFile = defineTool(
  'Reads a text file. Each line comes after its number and a tab, which are not part of the file. ' +
    `A result holds up to ${MAX_LINES} lines or ${MAX_RESULT_BYTES / 1000} kB, and says how to get the rest.`,
  {
    path: filePath,
    startLine: position.optional().describe('The first line to read, counted from 1.'),
    endLine: position.optional().describe('The last line to read.'),
    startColumn: position.optional().describe('For very long lines: the first byte to show of each, counted from 1.'),
  },
  async ({ path, startLine = 1, endLine = Infinity, startColumn = 1 }, context) => {
    if (endLine < startLine) throw new ToolFailure('endLine must not come before startLine.');
    const { annotations } = context;
    const file = await resolveFile(path, context);
    const width = startLine === endLine ? LONE_LINE_BYTES : LINE_BYTES;
    const count = Math.min(endLine - startLine + 1, MAX_LINES);
    const margin = Math.min(startColumn - 1, MARGIN_BYTES);
    // More than fits is fetched, in width and in all. That shows where something was cut.
    const columns = [startColumn - margin, startColumn + width + MARGIN_BYTES];
    const selection = [startLine, count, ...columns, MAX_RESULT_BYTES * 8];
    const { total, lines } = await fetchLines(file, selection, context);
    if (total === 0) return annotations.note('[The file is empty.]');
    if (startLine > total) throw new ToolFailure(`${file} ends at line ${total}.`);

    const numbered = lines.map((line, index) => {
      const number = startLine + index;
      const { text, isCut } = partOf(line, margin, margin + width, annotations);
      if (!isCut) return `${number}\t${text}`;
      const rest = `startLine ${number}, endLine ${number} and startColumn ${startColumn + width}`;
      return `${number}\t${annotations.line(text)} ${annotations.note(`[Line cut. Read on with ${rest}.]`)}`;
    });
    const shown = linesThatFit(numbered);
    for (const line of shown) if (/\t.*\S/.test(line)) annotations.line(line);
    const last = startLine + shown.length - 1;
    const readBefore = annotations.readUpTo.get(file);
    if (readBefore === undefined ? startLine === 1 && last < Math.min(total, endLine) : startLine <= readBefore + 1)
      annotations.readUpTo.set(file, Math.max(last, readBefore ?? 0));
    if (last < total)
      shown.push(annotations.note(`[Lines ${startLine} to ${last} of ${total}. Read on with startLine ${last + 1}.]`));
    return shown.join('\n');
  },
);

/** The lines have one character to a byte. */
async function fetchLines(
  file: string,
  selection: number[],
  context: ToolContext,
  encoding = '',
): Promise<{ total: number; lines: string[] }> {
  const script = (encoding && REQUIRE_ICONV) + SCRIPT;
  const { stdout } = await runScript(context, script, [asArgument(file), encoding, ...selection]);
  const [declared, start = '', total, selected = ''] = stdout.split('\n');
  const sample = Buffer.from(start, 'base64');
  const stated = statedEncodingOf(sample, declared);
  if (!(stated && stated === declared) && !isText(file, sample))
    throw new ToolFailure(`${file} is a binary file, and cannot be read as text.`);
  if (stated && !encoding) return fetchLines(file, selection, context, stated);
  return {
    total: Number(total),
    lines: Buffer.from(selected, 'base64').toString('latin1').split(/\r?\n/).slice(0, -1),
  };
}

/** A cut that would fall inside a character or a secret moves to its end. */
function partOf(line: string, from: number, to: number, annotations: Annotations): { text: string; isCut: boolean } {
  const secrets = from > 0 || to < line.length ? annotations.secrets.locateKnown(line) : [];
  const moved = (at: number): number =>
    secrets.find(({ start, end }) => start < at && at < end)?.end ??
    (at > 0 ? at + (/^[\x80-\xbf]{1,3}/.exec(line.slice(at, at + 3))?.[0].length ?? 0) : 0);
  const bytes = Buffer.from(line.slice(moved(from), moved(to)), 'latin1');
  if (!isUtf8(bytes)) annotations.note('\uFFFD');
  const text = annotations.clear(bytes.toString().replaceAll('\0', () => annotations.note(NUL_SIGN)));
  return { text: text.startsWith(BOM) ? text.slice(BOM.length) : text, isCut: moved(to) < line.length };
}
