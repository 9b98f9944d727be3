import { z } from 'zod';

const text = z.string().trim().min(1);

const isInside = (path: string): boolean => !path.startsWith('/') && !path.split('/').includes('..');
const folder = text.refine(isInside, 'must be a folder inside the repository');

export const commandEntrySchema = z.union([
  text,
  z.strictObject({
    run: text.describe('The command line, for bash.'),
    cwd: folder.optional().describe('The folder to run in, from the root of the repository.'),
    paths: z.array(text).min(1).optional().describe('Globs, from the root, of the files that this command concerns.'),
    report: text
      .refine(isInside, 'must be a glob of files inside the folder that the command runs in')
      .optional()
      .describe('For `verify`: a glob, from `cwd`, of the JUnit XML or TAP that it writes. Known runners need none.'),
  }),
]);
export type CommandEntry = z.infer<typeof commandEntrySchema>;

export const pathsOf = (entry: CommandEntry): string[] | undefined =>
  typeof entry === 'string' ? undefined : entry.paths;

/** The entry as one line for a shell at the root of the repository. People and agents are shown the same line. */
export function commandLine(entry: CommandEntry): string {
  if (typeof entry === 'string') return entry;
  const { run, cwd = '.' } = entry;
  if (cwd === '.') return run;
  const word = /^\w[\w./-]*$/.test(cwd) ? cwd : `'./${cwd.replaceAll("'", "'\\''")}'`;
  return `cd ${word} || exit; ${run}`;
}
