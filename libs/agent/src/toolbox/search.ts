import { z } from 'zod';
import { oneLine } from '../one-line';
import { argument, defineTool, linesThatFit, type ToolContext } from './define';
import { ToolFailure } from './failure';
import { findFiles, GLOB_SYNTAX, includeIgnored, noFiles, showPath } from './list-files';
import { asArgument, ROOT } from './paths';
import { runScript } from './script';

const MAX_MATCHES = 200;
const LINE_CHARACTERS = 300;

// The pattern is tried alone first, because the pipeline hides grep's exit code.
const SCRIPT = `
  grep -P -e "$1" /dev/null; [ $? -le 1 ] || exit 2
  xargs -0r grep -PIHnZ $2 -e "$1" -- | head -n "$3" | cut -b 1-6000`;

export const search = defineTool(
  'Finds the lines that match a pattern in the text files of the repository, as "path:line:text". ' +
    `Links and files that git ignores are left out. A result holds up to ${MAX_MATCHES} matches.`,
  {
    pattern: argument().describe('A Perl-compatible regular expression, matched against one line at a time.'),
    path: argument(1000).optional().describe(`Where to search. ${GLOB_SYNTAX}`),
    literal: z.boolean().optional().describe('Take the pattern as plain text.'),
    ignoreCase: z.boolean().optional().describe('Ignore the case of the letters A to Z.'),
    includeIgnored,
    offset: z.int().nonnegative().max(4000).optional().describe('How many matches to skip, to get the rest.'),
  },
  async ({ pattern, path = '**', literal, ignoreCase, includeIgnored = false, offset = 0 }, context) => {
    if (pattern.includes('\n'))
      throw new ToolFailure('The pattern must not contain a line break. Search for one line.');
    const files = await withoutLinks(await findFiles(path, includeIgnored, context), context);
    if (files.length === 0) return noFiles(path, includeIgnored);

    const wanted = offset + MAX_MATCHES + 1;
    const args = [expressionOf(pattern, literal), ignoreCase ? '-i' : '', wanted];
    const { stdout, stderr } = await runScript(context, SCRIPT, args, asList(files));
    const matches = [...stdout.matchAll(/\.\/([^\0]*)\0(\d+):([^\n]*)\n/gy)].map(showMatch);
    const shown = linesThatFit(matches.slice(offset, offset + MAX_MATCHES));
    const end = offset + shown.length;
    if (shown.length === 0) shown.push(`[No ${offset > 0 ? 'further ' : ''}match in ${files.length} files.]`);
    if (end < matches.length) shown.push(`[There are more matches. Narrow the search, or go on with offset ${end}.]`);
    // After enough matches grep is stopped, and what it says then is no fault.
    if (stderr && matches.length < wanted) shown.push(`[Some files could not be searched: ${oneLine(stderr, 300)}]`);
    return shown.join('\n');
  },
);

const asList = (files: string[]): string => files.map((file) => `${asArgument(file)}\0`).join('');

/** Git can list a file whose folder has since become a link, so each whole path is resolved. */
async function withoutLinks(files: string[], context: ToolContext): Promise<string[]> {
  const script = `xargs -0r sh -c 'for file; do [ -f "$file" ] && printf "%s\\0" "$file"; done; true' tool |
    xargs -0r realpath -ez --`;
  const real = new Set((await runScript(context, script, [], asList(files))).stdout.split('\0'));
  return files.filter((file) => real.has(`${ROOT}/${file}`));
}

/** The anchors ^ and $ see past a byte-order mark and a carriage return. */
function expressionOf(pattern: string, literal = false): string {
  const expression = literal ? pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : pattern;
  return `(*ANYCRLF)(?m)${expression.replace(/^\^/, '^(?:\\xEF\\xBB\\xBF)?')}`;
}

function showMatch([, file = '', line, raw = '']: RegExpExecArray): string {
  const characters = [...raw.replace(/^\uFEFF|\r$/g, '')];
  const cut = characters.length > LINE_CHARACTERS ? ' [Line cut. Use read_file for all of it.]' : '';
  return `${showPath(file)}:${line}:${characters.slice(0, LINE_CHARACTERS).join('')}${cut}`;
}
