import type { Diff, DiffFile } from '@andon/git';
import { describeLockfileChange, isLockfile } from '@andon/ecosystems';
import type { Change, Source } from '@andon/run';
import type { Workspaces } from '@andon/workspace';
import type { Section } from './prompt';
import { describeUnseen, spellInvisible } from './unseen-changes';

const MOST_LOCKFILE_CHARACTERS_SHOWN = 4000;
const MAX_LOCKFILE_BYTES = 64 * 2 ** 20;

const isLeftOut = (file: DiffFile): boolean =>
  isLockfile(file.path) && file.patch.length > MOST_LOCKFILE_CHARACTERS_SHOWN;

/** All source, whole. Only long lockfiles and binary files are left out, and the reader is told of each. */
export async function showDiff(workspaces: Workspaces, source: Source, change: Change, diff: Diff): Promise<Section[]> {
  const lockfiles = diff.files
    .filter((file) => isLockfile(file.path))
    .map(async (file) => {
      const before = await workspaces.readFile(source, file.previousPath ?? file.path, {
        maxBytes: MAX_LOCKFILE_BYTES,
      });
      const after = await workspaces.readFile(source, file.path, { change, maxBytes: MAX_LOCKFILE_BYTES });
      const omission = isLeftOut(file)
        ? `\nIts diff (+${file.added} -${file.removed} lines) is left out. Your tools can read the file.`
        : '';
      return describeLockfileChange(file.path, before ?? '', after ?? '') + omission;
    });
  const summaries = [...(await Promise.all(lockfiles)), ...diff.files.flatMap(describeUnseen)];
  const shown = {
    name: 'diff',
    introduction: 'The change, read from git as a diff against the base commit:',
    content: diff.files
      .map((file) =>
        isLeftOut(file) ? `[The diff of ${file.path} is summarised below.]\n` : spellInvisible(file.patch),
      )
      .join(''),
  };
  const introduction = "What the diff does not show, and the change's lockfiles, as code summarised them:";
  return summaries.length > 0 ? [shown, { name: 'left-out', introduction, content: summaries.join('\n\n') }] : [shown];
}
