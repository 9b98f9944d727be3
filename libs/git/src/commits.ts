import { Cache } from '@andon/cache';
import type { Artifacts, Change, Source } from '@andon/run';
import { posix } from 'node:path';
import { applyPatch } from './apply-patch';
import { writeBundle } from './bundle';
import { type Restoration, restorePaths } from './compose';
import { readDiff } from './diff';
import type { Diff } from './diff-file';
import { decode, exactEncodingOf, wideEncodingOf } from './encoding';
import { Git } from './git';
import { createGitDirectory } from './git-directory';
import { Mirror, parentOptions, type Revision, withAlternates } from './mirror';
import { filesOf, isFile, LINK_MODE } from './tree';

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_LINKS = 8;

export interface CommitsOptions {
  cacheDir: string;
  artifacts: Artifacts;
}

/** Reads and combines the commits of runs, from their stored bundles. It runs none of their code. */
export class Commits {
  protected readonly cache: Cache;
  protected readonly mirror: Mirror;
  protected readonly artifacts: Artifacts;

  constructor({ cacheDir, artifacts }: CommitsOptions) {
    this.artifacts = artifacts;
    this.cache = new Cache(cacheDir);
    this.mirror = new Mirror(this.cache, artifacts);
  }

  async listFiles(source: Source): Promise<string[]> {
    return filesOf(await (await this.mirror.base(source)).tree());
  }

  /**
   * The start of a file in the base commit, or in a change. Links are followed within the commit. With `exact`, the text
   * is for a `Restoration` and not for a reader.
   */
  async readFile(
    source: Source,
    path: string,
    { change, maxBytes = MAX_FILE_BYTES, exact }: { change?: Change; maxBytes?: number; exact?: boolean } = {},
  ): Promise<string | undefined> {
    const base = await this.mirror.base(source);
    const revision = change ? await this.mirror.change(base, change) : base;
    const tree = await revision.tree();
    for (let links = 0, at = posix.normalize(path); links < MAX_LINKS; links++) {
      const entry = tree.get(at);
      if (!entry || !isFile(tree, at)) break;
      const content = await revision.git.head(['cat-file', 'blob', entry.object], maxBytes);
      const text = decode(content, exact ? exactEncodingOf(content) : (wideEncodingOf(content) ?? 'UTF-8'));
      if (entry.mode !== LINK_MODE) return text;
      if (posix.isAbsolute(text)) break;
      at = posix.join(posix.dirname(at), text);
    }
    return undefined;
  }

  async diff(source: Source, change: Change, since?: Change): Promise<Diff> {
    const base = await this.mirror.base(source);
    const to = await this.mirror.change(base, change);
    const from = since ? await this.mirror.change(base, since) : base;
    return readDiff(withAlternates(to.git, from.objects), from.commit, to.commit);
  }

  /** The change with some of its paths put back as the base has them, or as `earlier` does. */
  async compose(
    source: Source,
    change: Change,
    restorations: readonly Restoration[],
    earlier?: Change,
  ): Promise<Change> {
    const base = await this.mirror.base(source);
    const head = await this.mirror.change(base, change);
    const from = earlier ? await this.mirror.change(base, earlier) : base;
    const objects = [...new Set([...head.objects, ...from.objects])];
    return this.store(base, { ...head, objects }, 'Part of the change\n', (git) =>
      restorePaths(git, from, restorations),
    );
  }

  /** Commits a unified diff on the base. */
  async applyPatch(source: Source, patch: string, message: string): Promise<Change> {
    const base = await this.mirror.base(source);
    return this.store({ ...base, parents: undefined }, base, message, (git) => applyPatch(git, base.commit, patch));
  }

  /** A commit on the base, of an index that holds the files of `start` until `edit` changes it. */
  private store(base: Revision, start: Revision, message: string, edit: (git: Git) => Promise<void>): Promise<Change> {
    return this.cache.withScratch(async (folder) => {
      await createGitDirectory(folder, { like: base.commit, alternates: start.objects, shallow: base.shallow });
      const git = Git.own(folder);
      await git.text(['read-tree', start.commit]);
      await edit(git);
      const tree = await git.text(['write-tree']);
      const commit = await git.text(['commit-tree', ...parentOptions(base), tree], { input: message });
      return { commit, tree, bundle: await this.artifacts.put(writeBundle(git, { commit, since: base.commit })) };
    });
  }
}
