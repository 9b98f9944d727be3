import { matcherOf } from '@andon/guards';
import { commandLine, pathsOf, type CommandEntry } from '@andon/settings';

/** The checks that a change concerns. If it concerns none, all of them run, because skipping every check is no pass. */
export function selectChecks(
  entries: readonly CommandEntry[],
  files: readonly string[],
): { entries: readonly CommandEntry[]; skipped: string[] } {
  const affected = entries.filter((entry) => {
    const paths = pathsOf(entry);
    const matches = paths && matcherOf(paths);
    return !matches || files.some((file) => matches(file));
  });
  const chosen = affected.length > 0 ? affected : entries;
  return {
    entries: chosen,
    skipped: entries.filter((entry) => !chosen.includes(entry)).map(commandLine),
  };
}
