import {
  createGitDirectory,
  Git,
  isFile,
  joinNul,
  listTree,
  parentOptions,
  parseTree,
  type Revision,
  setEntries,
  splitNul,
  type Tree,
  type TreeEntry,
} from '@andon/git';
import { type Mount, WORKSPACE } from '@andon/sandbox';
import { join } from 'node:path';
import { findMoved } from './moved';
import type { WorkspaceState } from './state';

const GIT_DIR = '/sandbox/git';

/** A commit of what a writer has done so far, which is stored nowhere yet. */
export interface PendingCommit extends Revision {
  treeId: string;
  /** Files that were written, and that the commit lacks because the repository ignores them. */
  ignored: string[];
  /** New files that the commit holds although the repository ignores them. */
  forced: string[];
  /** Files and folders that the commit lacks because they were taken for output. */
  output: string[];
  /** The paths that were meant to be written, also with their links followed. */
  kept: ReadonlySet<string>;
  /** Another pending commit, in which these files have these texts. */
  with(files: ReadonlyMap<string, string>): Promise<PendingCommit>;
  /** Another pending commit, in which these files are as another tree has them, or lacks them. */
  withEntries(entries: ReadonlyMap<string, TreeEntry | undefined>): Promise<PendingCommit>;
}

export interface CommitRequest {
  /** An empty host folder, which has to last as long as the pending commit. */
  folder: string;
  kept: ReadonlySet<string>;
  message: string;
}

/** Commits with a git directory of its own, which only the sandboxes started here ever mount. */
export async function commitEdits(state: WorkspaceState, request: CommitRequest): Promise<PendingCommit> {
  const { copy, edits, head, hide } = state;
  const { base } = state.context;
  const { folder } = request;
  await createGitDirectory(folder, { like: base.commit, alternates: head.objects, shallow: base.shallow });
  const mounts: Mount[] = [
    { kind: 'write', from: folder, at: GIT_DIR },
    ...head.objects.map((at): Mount => ({ kind: 'read', from: at, at })),
  ];
  const run = (script: string, input: readonly string[] = []): Promise<string> =>
    copy.runScript(script, { stdin: joinNul(input), mounts, env: { GIT_DIR, GIT_WORK_TREE: WORKSPACE } });

  // The first command also follows the links in kept paths, so that a file is kept where it really is.
  const keptAs = [...request.kept];
  const found = await run(
    `xargs -0r realpath -mz --relative-to=. -- && git read-tree ${head.commit} && git diff-files -z --name-only --diff-filter=D`,
    keptAs,
  ).then(splitNul);
  const deleted = found.slice(keptAs.length).filter((path) => !hide?.(path));
  const kept = new Set([...keptAs, ...found.slice(0, keptAs.length), ...(await findMoved(state, deleted))]);

  const tracked = await head.tree();
  const { paths: written, output } = await edits.written(tracked, kept);
  const untracked = written.filter((path) => !isFile(tracked, path)).map((path) => `./${path}`);
  const matches =
    untracked.length > 0 ? await run('git check-ignore --no-index -z --stdin || [ $? = 1 ]', untracked) : '';
  const covered = splitNul(matches).map((path) => path.slice('./'.length));
  const ignored = new Set(covered.filter((path) => !kept.has(path)));
  const forced = covered.filter((path) => kept.has(path));

  const git = Git.own(folder);
  await setEntries(git, base.commit, new Map(deleted.map((path) => [path, undefined])));
  const added = written.filter((path) => !ignored.has(path));
  const text = `${request.message.replaceAll('\0', '').trim() || 'Change made by Andon'}\n`;

  async function commitOf(treeId: string): Promise<PendingCommit> {
    const commit = await git.text(['commit-tree', ...parentOptions(base), treeId], { input: text });
    const tree: Tree = parseTree(await listTree(git, commit));
    const pending: PendingCommit = {
      ...{ commit, treeId, git, kept, forced, output, ignored: [...ignored], shallow: base.shallow },
      objects: [...head.objects, join(folder, 'objects')],
      tree: () => Promise.resolve(tree),
      async with(files) {
        const entries = new Map<string, TreeEntry>();
        for (const [path, input] of files) {
          const object = await git.text(['hash-object', '-w', '--stdin'], { input });
          entries.set(path, { mode: tree.get(path)?.mode ?? '100644', object });
        }
        return pending.withEntries(entries);
      },
      async withEntries(entries) {
        if (entries.size === 0) return pending;
        await setEntries(git, commit, entries);
        return commitOf(await git.text(['write-tree']));
      },
    };
    return pending;
  }
  return commitOf((await run('git update-index --add --replace -z --stdin && git write-tree', added)).trim());
}
