import { Cache } from '@andon/cache';
import type { Artifacts, Change, Source } from '@andon/run';
import { posix } from 'node:path';
import { applyPatch } from './apply-patch';
import { compose, type Restoration } from './compose';
import { readDiff } from './diff';
import type { Diff } from './diff-file';
import { decode, exactEncodingOf, wideEncodingOf } from './encoding';
import { withAlternates, Mirror } from './mirror';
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
      const chunks: Buffer[] = [];
      let bytes = 0;
      for await (const chunk of revision.git.stream(['cat-file', 'blob', entry.object])) {
        chunks.push(chunk);
        if ((bytes += chunk.length) >= maxBytes) break;
      }
      const content = Buffer.concat(chunks).subarray(0, maxBytes);
      const text = decode(content, exact ? exactEncodingOf(content) : (wideEncodingOf(content) ?? 'UTF-8'));
      if (entry.mode !== LINK_MODE) return text;
      if (posix.isAbsolute(text)) break;
      at = posix.join(posix.dirname(at), text);
    }
    return undefined;
  }

  async baseTree(source: Source): Promise<string> {
    return (await this.mirror.base(source)).git.text(['rev-parse', `${source.baseCommit}^{tree}`]);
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
    return compose({ base, head, from, restorations }, this.cache, this.artifacts);
  }

  async applyPatch(source: Source, patch: string, message: string): Promise<Change> {
    return applyPatch({ base: await this.mirror.base(source), patch, message }, this.cache, this.artifacts);
  }
}
