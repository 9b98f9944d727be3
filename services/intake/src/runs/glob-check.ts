import { misreadGlob } from '@andon/guards';
import type { RunSettings } from '@andon/run';
import { badConfiguration } from '@andon/run-requests';
import { globListsOf } from '@andon/settings';

export type Globs = Pick<RunSettings, 'project' | 'allowProtected'>;

const entriesOf = ({ project, allowProtected }: Globs): { list: string; entry: string }[] =>
  [...globListsOf(project), { path: ['allowProtected'], entries: allowProtected }].flatMap(({ path, entries }) =>
    entries.map((entry) => ({ list: path.join('.'), entry })),
  );

/** Globs that an earlier run had are let be, since a person may have no way to change them. */
export async function refuseMisreadGlobs(
  globs: Globs,
  earlier: Globs | undefined,
  listFiles: () => Promise<readonly string[]>,
): Promise<void> {
  const had = new Set(earlier && entriesOf(earlier).map(({ entry }) => entry));
  for (const { list, entry } of entriesOf(globs).filter(({ entry }) => !had.has(entry))) {
    const cause = await misreadGlob(entry, listFiles, list === 'allowProtected');
    if (cause) throw badConfiguration(`In ${list}, ${cause}`);
  }
}
