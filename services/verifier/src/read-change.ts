import type { TestCase } from '@andon/ecosystems';
import type { DiffFile } from '@andon/git';
import type { Change, Run } from '@andon/run';
import { changeOf } from '@andon/step';
import type { Workspaces } from '@andon/workspace';
import pLimit from 'p-limit';
import type { ChangeFacts, FileVersions } from './verdict/change-facts';

const LONGEST_TEXT = 2 ** 20;
const READS_AT_ONCE = 8;

export function readVersions(workspaces: Workspaces, run: Run, diff: readonly DiffFile[]): Promise<FileVersions[]> {
  const read = async (path: string, change?: Change): Promise<string> =>
    (await workspaces.readFile(run.source, path, { change, exact: true, maxBytes: 4 * LONGEST_TEXT })) ?? '';
  return pLimit(READS_AT_ONCE).map(diff, async ({ path, previousPath = path, status, binary, linkTarget }) => {
    const [before, after] = await Promise.all([
      status === 'added' ? undefined : read(previousPath),
      status === 'deleted' ? undefined : read(path, changeOf(run)),
    ]);
    const isCut = [before, after].some((text = '') => text.length >= LONGEST_TEXT);
    return { path, previousPath, before, after, isBinary: binary || isCut || linkTarget !== undefined };
  });
}

/** The facts, with the base's text of the files that hold these tests. */
export async function withBaseTexts(
  workspaces: Workspaces,
  run: Run,
  facts: ChangeFacts,
  tests: readonly TestCase[],
): Promise<ChangeFacts> {
  const baseTexts = new Map<string, string>();
  await pLimit(READS_AT_ONCE).map(new Set(tests.flatMap(({ file }) => file ?? [])), async (path) => {
    const text = await workspaces.readFile(run.source, path);
    if (text !== undefined) baseTexts.set(path, text);
  });
  return { ...facts, baseTexts };
}
