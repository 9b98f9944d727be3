import { isCache } from '@andon/ecosystems';
import { listPaths, type PathTest } from '@andon/guards';
import type { Snapshot } from '@andon/workspace';

/** What the gate, the next attempt and people should know of a commit. `mayBeMeant` tells work from a build's output. */
export function notesOn({ forced, ignored, output, lockfiles }: Snapshot, mayBeMeant: PathTest): string[] {
  const lists: [string, string[], string?][] = [
    ['These files are committed although git ignores them', forced],
    [
      'A command wrote these, which git ignores or which look like output, so they are not in the change',
      [...ignored, ...output.filter((path) => !isCache(path))].filter((path) => mayBeMeant(path)),
      'To commit a file there, a writer uses a file tool, or names it in `files`. It has to be a test or in the plan.',
    ],
    [
      'A command made these lockfiles, which the project did not have, so they are not in the change',
      lockfiles.leftOut,
    ],
    ['Andon has no lock command for these lockfiles, so they are as the writer left them', lockfiles.byWriter],
  ];
  return lists.flatMap(([fact, paths, remedy = '']) =>
    paths.length > 0 ? `${fact}: ${listPaths(paths)}. ${remedy}`.trim() : [],
  );
}
