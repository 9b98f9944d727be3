import { z } from 'zod';
import { defineTool, filePath, linesThatFit, MAX_RESULT_BYTES } from './define';
import { ToolFailure } from './failure';
import { asArgument, resolveFile } from './paths';
import { REQUIRE_FILE, runScript } from './script';

const MAX_LINES = 2000;
const LINE_BYTES = 2000;
const LONE_LINE_BYTES = MAX_RESULT_BYTES - 200;

// Prints the count of lines, the count of NUL bytes near the start, and the selection in base64.
const SCRIPT = `${REQUIRE_FILE}
  grep -ac '' "$1"
  head -c 8000 "$1" | tr -dc '\\000' | wc -c
  tail -n "+$2" "$1" | head -n "$3" | cut -b "$4-$5" | head -c "$6" | base64 -w0`;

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
    const file = await resolveFile(path, context);
    const width = startLine === endLine ? LONE_LINE_BYTES : LINE_BYTES;
    const count = Math.min(endLine - startLine + 1, MAX_LINES);
    // More than fits is fetched, in width and in all. That shows where something was cut.
    const selection = [startLine, count, startColumn, startColumn + width + 1, MAX_RESULT_BYTES * 2];
    const { stdout } = await runScript(context, SCRIPT, [asArgument(file), ...selection]);
    const [total = 0, nulBytes = 0] = stdout.split('\n', 2).map(Number);
    if (nulBytes > 0) throw new ToolFailure(`${file} is a binary file, and cannot be read as text.`);
    if (total === 0) return '[The file is empty.]';
    if (startLine > total) throw new ToolFailure(`${file} ends at line ${total}.`);

    const bytes = Buffer.from(stdout.split('\n')[2] ?? '', 'base64').toString('latin1');
    const numbered = bytes
      .split(/\r?\n/)
      .slice(0, -1)
      .map((line, index) => {
        const number = startLine + index;
        // The decoder drops a byte-order mark.
        const text = new TextDecoder().decode(Buffer.from(line.slice(0, width), 'latin1'));
        const rest = `startLine ${number}, endLine ${number} and startColumn ${startColumn + width}`;
        return `${number}\t${text}${line.length > width ? ` [Line cut. Read on with ${rest}.]` : ''}`;
      });
    const shown = linesThatFit(numbered);
    const last = startLine + shown.length - 1;
    if (last < total) shown.push(`[Lines ${startLine} to ${last} of ${total}. Read on with startLine ${last + 1}.]`);
    return shown.join('\n');
  },
);
