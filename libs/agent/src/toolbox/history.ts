import { z } from 'zod';
import { argument, defineTool, linesThatFit } from './define';
import { ToolFailure } from './failure';
import { checkSpelling } from './paths';

const LINE_CHARACTERS = 2000;

export const history = defineTool(
  "Shows the repository's past. It lists the latest commits, narrowed by path or search, or shows one commit's patch.",
  {
    path: argument().optional().describe('Only what touched this file or folder, from the root of the repository.'),
    search: argument().optional().describe('Only commits that added or removed this text, or whose message holds it.'),
    commit: z
      .string()
      .regex(/^(HEAD|[0-9a-f]{4,64})([~^]\d*)*$/, 'must be a commit hash or HEAD')
      .optional()
      .describe('The hash of a commit, or HEAD, to see its message and patch.'),
    limit: z.int().positive().max(100).optional().describe('The most commits to list.'),
    offset: z.int().nonnegative().optional().describe('How many lines to skip, to get the rest of a long result.'),
  },
  async ({ path, offset = 0, ...query }, context) => {
    const relative = path === undefined ? '' : checkSpelling(path, context);
    const text = await context.workspace.history({ ...query, path: relative || undefined });
    if (!text.trim()) return '[No commit matches.]';
    const { annotations } = context;
    const lines = annotations.clearOutput(text).trimEnd().split('\n');
    if (offset >= lines.length) throw new ToolFailure(`The result has ${lines.length} lines. Give a smaller offset.`);
    const shorten = (line: string): string =>
      line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS)} ${annotations.note('[Line cut.]')}` : line;
    const shown = linesThatFit(lines.slice(offset).map(shorten));
    const end = offset + shown.length;
    const rest = `[Lines ${offset + 1} to ${end} of ${lines.length}. Narrow it with path, or go on with offset ${end}.]`;
    if (end < lines.length) shown.push(annotations.note(rest));
    return shown.join('\n');
  },
);
