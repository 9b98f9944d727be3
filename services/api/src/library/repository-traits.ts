import { detectTraits, type Traits } from '@andon/library';
import type { Source } from '@andon/run';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';

const MAX_REMEMBERED = 200;

/** The languages and dependencies of base commits. */
@Injectable()
export class RepositoryTraits {
  private readonly known = new Map<string, Promise<Traits>>();

  constructor(private readonly workspaces: Workspaces) {}

  of(source: Source): Promise<Traits> {
    const key = `${source.key} ${source.baseCommit}`;
    const traits = this.known.get(key) ?? this.detect(source);
    // A map keeps its order of insertion, so the first key is the one used longest ago.
    this.known.delete(key);
    this.known.set(key, traits);
    if (this.known.size > MAX_REMEMBERED) this.known.delete(this.known.keys().next().value as string);
    traits.catch(() => this.known.delete(key));
    return traits;
  }

  private async detect(source: Source): Promise<Traits> {
    const files = await this.workspaces.listFiles(source);
    return detectTraits({ files, read: (path) => this.workspaces.readFile(source, path) });
  }
}
