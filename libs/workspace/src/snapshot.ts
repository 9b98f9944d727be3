import type { Artifacts } from '@andon/run';
import { type Mount, WORKSPACE } from '@andon/sandbox';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Bench, BenchRequest } from './bench';
import { writeBundle } from './bundle';
import type { Diff, Snapshot } from './contract';
import { readDiff } from './diff';
import type { Edits } from './edits';
import { Git, joinNul, splitNul } from './git';
import { createGitDirectory } from './git-directory';
import { isFile } from './tree';

const GIT_DIR = '/sandbox/git';

export interface SnapshotRequest extends BenchRequest {
  bench: Bench;
  edits: Edits;
  kept: ReadonlySet<string>;
  artifacts: Artifacts;
  inspect?: (diff: Diff) => Promise<void>;
}

/** Commits with a git directory of its own, which only the sandboxes started here ever mount. */
export async function takeSnapshot(request: SnapshotRequest, message: string): Promise<Snapshot> {
  const { bench, edits, head, hide, artifacts } = request;
  const { base } = request.ground;
  const folder = await mkdtemp(join(bench.folder, 'git-'));
  await createGitDirectory(folder, { like: base.commit, alternates: head.objects, shallow: base.shallow });
  const mounts: Mount[] = [
    { kind: 'write', from: folder, at: GIT_DIR },
    ...head.objects.map((at): Mount => ({ kind: 'read', from: at, at })),
  ];
  const run = (script: string, input: readonly string[] = []): Promise<string> =>
    bench.own(script, { stdin: joinNul(input), mounts, env: { GIT_DIR, GIT_WORK_TREE: WORKSPACE } });

  // The first command also follows the links in kept paths, so that a file is kept where it really is.
  const keptAs = [...request.kept];
  const found = await run(
    `xargs -0r realpath -mz --relative-to=. -- && git read-tree ${head.commit} && git diff-files -z --name-only --diff-filter=D`,
    keptAs,
  ).then(splitNul);
  const kept = new Set([...keptAs, ...found.slice(0, keptAs.length)]);
  const deleted = found.slice(keptAs.length).filter((path) => !hide?.(path));

  const tracked = await head.tree();
  const written = await edits.written(tracked, kept);
  const untracked = written.filter((path) => !isFile(tracked, path)).map((path) => `./${path}`);
  const matches =
    untracked.length > 0 ? await run('git check-ignore --no-index -z --stdin || [ $? = 1 ]', untracked) : '';
  const ignored = new Set(splitNul(matches).map((path) => path.slice('./'.length)));

  const added = written.filter((path) => !ignored.has(path));
  const git = Git.own(folder);
  if (deleted.length > 0) {
    const removals = deleted.map((path) => `0 ${'0'.repeat(base.commit.length)}\t${path}`);
    await git.text(['update-index', '-z', '--index-info'], { input: joinNul(removals) });
  }
  const tree = (await run('git update-index --add --replace -z --stdin && git write-tree', added)).trim();
  const text = `${message.replaceAll('\0', '').trim() || 'Change made by Andon'}\n`;
  const commit = await git.text(['commit-tree', '-p', base.commit, tree], { input: text });
  // With its index, git would obey the change's own attributes.
  const diff = await readDiff(git.with({ GIT_INDEX_FILE: join(folder, 'no-index') }), base.commit, commit);
  await request.inspect?.(diff);
  const bundle = await artifacts.put(writeBundle(git, { commit, shallow: [], since: base.commit }));
  return { commit, tree, bundle, diff, ignored: [...ignored].filter((path) => kept.has(path)) };
}
