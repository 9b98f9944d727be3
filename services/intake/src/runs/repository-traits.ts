import { Commits } from '@andon/git';
import { findCiIncludes } from '@andon/guards';
import { detectTraits, type Traits } from '@andon/ecosystems';
import type { Source } from '@andon/run';
import { Injectable } from '@nestjs/common';

const MAX_REMEMBERED = 200;

export interface BaseTraits extends Traits {
  ciIncludes: string[];
}

/** The languages, dependencies and CI of base commits. */
@Injectable()
export class RepositoryTraits {
  private readonly known = new Map<string, Promise<BaseTraits>>();

  constructor(private readonly commits: Commits) {}

  of(source: Source): Promise<BaseTraits> {
    const key = `${source.key} ${source.baseCommit}`;
    const traits = this.known.get(key) ?? this.detect(source);
    // A map keeps its order of insertion, so the first key is the one used longest ago.
    this.known.delete(key);
    this.known.set(key, traits);
    if (this.known.size > MAX_REMEMBERED) this.known.delete(this.known.keys().next().value as string);
    traits.catch(() => this.known.delete(key));
    return traits;
  }

  private async detect(source: Source): Promise<BaseTraits> {
    const files = await this.commits.listFiles(source);
    const read = (path: string): Promise<string | undefined> => this.commits.readFile(source, path);
    const [traits, ciIncludes] = await Promise.all([detectTraits({ files, read }), findCiIncludes({ files, read })]);
    return { ...traits, ciIncludes };
  }
}
