import { z } from 'zod';
import { argument, defineTool, linesThatFit, type ToolContext } from './define';
import { ToolFailure } from './failure';
import { checkSpelling, isGitFolder } from './paths';
import { runScript } from './script';

const MAX_ALTERNATIVES = 32;

export const GLOB_SYNTAX =
  'A file, a folder or a glob from the root of the repository, with *, **, ?, [a-z] and {a,b}. ' +
  'A glob without a slash, such as "*.ts", matches at any depth.';

export const includeIgnored = z
  .boolean()
  .optional()
  .describe('Also take files that git ignores, such as installed dependencies.');

export const listFiles = defineTool(
  'Lists the files whose path matches, in order, new ones included. Files that git ignores are left out.',
  {
    pattern: argument(1000).describe(`${GLOB_SYNTAX} "**" lists everything.`),
    includeIgnored,
    offset: z.int().nonnegative().optional().describe('How many files to skip, to get the rest of a long list.'),
  },
  async ({ pattern, includeIgnored = false, offset = 0 }, context) => {
    const files = await findFiles(pattern, includeIgnored, context);
    if (files.length === 0) return noFiles(pattern, includeIgnored);
    if (offset >= files.length) throw new ToolFailure(`Only ${files.length} files match. Give a smaller offset.`);
    const shown = linesThatFit(files.slice(offset).map(showPath));
    const end = offset + shown.length;
    const rest = `[Files ${offset + 1} to ${end} of ${files.length}. Narrow the pattern, or go on with offset ${end}.]`;
    if (end < files.length) shown.push(rest);
    return shown.join('\n');
  },
);

export const noFiles = (pattern: string, includeIgnored: boolean): string =>
  `[No file matches ${pattern}.${includeIgnored ? '' : ' Files that git ignores count only with includeIgnored.'}]`;

/** Quoted where a name could pass for two lines. */
export const showPath = (path: string): string => (/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);

/** Git does the matching, so a pattern that takes very long holds up a sandbox and never the service. */
export async function findFiles(pattern: string, includeIgnored: boolean, context: ToolContext): Promise<string[]> {
  const pathspecs = expandBraces(pattern).flatMap((alternative) => {
    const relative = checkSpelling(alternative, context) || '**';
    const glob = !alternative.includes('/') && /[*?]/.test(relative) ? `**/${relative}` : relative;
    return [`:(literal)${relative}`, `:(glob)${glob}`, `:(glob)${glob}/**`];
  });
  const options = ['-z', '-t', '--cached', '--others', '--deleted', ...(includeIgnored ? [] : ['--exclude-standard'])];
  const { stdout } = await runScript(context, 'git ls-files "$@"', [...options, '--', ...pathspecs]);

  // Each entry starts with a tag. A deleted file comes twice, once tagged R.
  const entries = stdout.split('\0').slice(0, -1);
  const files = new Set(entries.map((entry) => entry.slice(2)));
  for (const entry of entries) if (entry.startsWith('R')) files.delete(entry.slice(2));
  return [...files].filter((file) => !context.hidden(file) && !file.split('/').some(isGitFolder)).sort();
}

function expandBraces(pattern: string): string[] {
  const group = /\{([^{},]*,[^{}]*)\}/.exec(pattern);
  if (!group) return [pattern];
  const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
  const expanded: string[] = [];
  for (const choice of (group[1] ?? '').split(',')) {
    expanded.push(...expandBraces(before + choice + after));
    if (expanded.length > MAX_ALTERNATIVES) {
      throw new ToolFailure(`The braces give over ${MAX_ALTERNATIVES} alternatives. Use a simpler pattern.`);
    }
  }
  return expanded;
}
