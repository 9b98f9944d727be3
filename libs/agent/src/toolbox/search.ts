import { NUL_SIGN } from '@andon/git';
import { WORKSPACE } from '@andon/sandbox';
import { z } from 'zod';
import { oneLine } from '../one-line';
import type { Annotations } from './annotations';
import { argument, defineTool, linesThatFit, type ToolContext } from './define';
import { ToolFailure } from './failure';
import { findFiles, GLOB_SYNTAX, includeIgnored, noFiles, showPath } from './list-files';
import { asList } from './paths';
import { REQUIRE_ICONV, runScript } from './script';
import { textFilesAmong } from './text-files';

const MAX_MATCHES = 200;
const LINE_CHARACTERS = 300;

// The pattern is tried alone first, because the pipeline hides grep's exit code.
const SEARCH = `
  grep -P -e "$1" /dev/null; [ $? -le 1 ] || exit 2
  xargs -0r grep -PaHnZ $2 -e "$1" -- | head -n "$3" | cut -b 1-6000`;
// Takes an encoding and a file at a time.
const SEARCH_WIDE = `${REQUIRE_ICONV}
  xargs -0r -n2 sh -c 'iconv -c -f "$3" -t UTF-8 "$4" | grep -PaHnZ --label="$4" $2 -e "$1"; true' tool "$1" "$2" |
    head -n "$3" | cut -b 1-6000`;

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
    const expression = expressionOf(pattern, literal);
    const { matches, stderr } = await findMatches(files, [expression, ignoreCase ? '-i' : '', wanted], context);
    const page = matches.slice(offset, offset + MAX_MATCHES);
    const shown = linesThatFit(page.map((match) => showMatch(match, context.annotations)));
    const end = offset + shown.length;
    if (shown.length === 0) shown.push(`[No ${offset > 0 ? 'further ' : ''}match in ${files.length} files.]`);
    if (end < matches.length) shown.push(`[There are more matches. Narrow the search, or go on with offset ${end}.]`);
    // After enough matches grep is stopped, and what it says then is no fault.
    if (stderr && matches.length < wanted) shown.push(`[Some files could not be searched: ${oneLine(stderr, 300)}]`);
    return shown.join('\n');
  },
);

interface Match {
  file: string;
  line: string;
  text: string;
}

/** At least the first `wanted` matches, in the order of the files. */
async function findMatches(
  files: string[],
  args: [expression: string, option: string, wanted: number],
  context: ToolContext,
): Promise<{ matches: Match[]; stderr: string }> {
  const texts = [...(await textFilesAmong(files, context))];
  const plain = texts.flatMap(([file, encoding]) => (encoding ? [] : file));
  const wide = texts.flatMap(([file, encoding]) => (encoding ? `${encoding}\0${asList([file])}` : []));
  const results = [await runScript(context, SEARCH, args, asList(plain))];
  if (wide.length > 0) results.push(await runScript(context, SEARCH_WIDE, args, wide.join('')));

  const places = new Map(files.map((file, place) => [file, place]));
  const matches = results
    .flatMap(({ stdout }) => [...stdout.matchAll(/\.\/([^\0]*)\0(\d+):([^\n]*)\n/gy)])
    .map(([, file = '', line = '', text = '']) => ({ file, line, text }))
    .sort((a, b) => (places.get(a.file) ?? 0) - (places.get(b.file) ?? 0));
  return { matches, stderr: results.map(({ stderr }) => stderr).join('') };
}

/** Git can list a file whose folder has since become a link, so each whole path is resolved. */
async function withoutLinks(files: string[], context: ToolContext): Promise<string[]> {
  const script = `xargs -0r sh -c 'for file; do [ -f "$file" ] && printf "%s\\0" "$file"; done; true' tool |
    xargs -0r realpath -ez --`;
  const real = new Set((await runScript(context, script, [], asList(files))).stdout.split('\0'));
  return files.filter((file) => real.has(`${WORKSPACE}/${file}`));
}

/** The anchors ^ and $ see past a byte-order mark and a carriage return. */
function expressionOf(pattern: string, literal = false): string {
  const expression = literal ? pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : pattern;
  return `(*ANYCRLF)(?m)${expression.replace(/^\^/, '^(?:\\xEF\\xBB\\xBF)?')}`;
}

function showMatch({ file, line, text }: Match, annotations: Annotations): string {
  // Cleared first, since half a secret is not known as one.
  const characters = [...annotations.clearOutput(text.replace(/^\uFEFF|\r$/g, '').replaceAll('\0', NUL_SIGN))];
  const start = characters.slice(0, LINE_CHARACTERS).join('');
  const isCut = characters.length > LINE_CHARACTERS;
  const shown = isCut
    ? `${annotations.line(start)} ${annotations.note('[Line cut. Use read_file for all of it.]')}`
    : start;
  return `${showPath(file)}:${line}:${shown}`;
}
