import { homeOf } from '@andon/home';
import type { Connection } from '@andon/host';
import { openRepository, uploadRepository } from '@andon/host/repository';
import type { StartRequest } from '@andon/protocol';
import type { Source } from '@andon/run';
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Case, CaseRepository, Patch } from '../cases/load-case';
import { createRepository, diffOf } from '../cases/scratch-repository';

type StartingPoint = Pick<StartRequest, 'source' | 'projectFile'>;

interface Base extends StartingPoint {
  /** Where a repository of `files` was written out. */
  folder?: string;
}

const keyOf = (commit: string): string => createHash('sha256').update(`eval ${commit}`).digest('hex');

/** Stores each case's base with the server, once. A defect and its twin differ in nothing but the patch. */
export class StartingPoints {
  private readonly bases = new Map<string, Base>();

  constructor(
    private readonly connection: Connection,
    private readonly scratchFolder: string,
  ) {}

  async of({ repository, settings }: Case, change?: Patch): Promise<StartingPoint & { patch?: string }> {
    const name = JSON.stringify(repository);
    const base = this.bases.get(name) ?? (await this.store(repository));
    this.bases.set(name, base);
    return {
      source: base.source,
      projectFile: settings ? { name: 'andon.yaml', text: JSON.stringify(settings) } : base.projectFile,
      patch: typeof change === 'object' ? await diffOf(base.folder as string, change) : change,
    };
  }

  private async store(repository: CaseRepository): Promise<Base> {
    if ('location' in repository) return this.storeCommit(repository.location, repository.commit);
    if ('bundles' in repository) {
      const bundles: string[] = [];
      for (const file of repository.bundles) bundles.push(await this.connection.api.put(createReadStream(file)));
      return { source: { location: 'eval', key: keyOf(repository.commit), baseCommit: repository.commit, bundles } };
    }
    const folder = await mkdtemp(join(this.scratchFolder, 'repository-'));
    await createRepository(folder, repository);
    const { source, projectFile } = await this.storeCommit(folder);
    // The folder differs each time, and setup is cached by the key.
    const lasting: Source = { ...source, location: `eval/${repository.name}`, key: keyOf(source.baseCommit) };
    return { source: lasting, projectFile, folder };
  }

  /** Bundles hold the commit and its ancestors, and nothing that came later. */
  private async storeCommit(location: string, base?: string): Promise<Base> {
    return uploadRepository(this.connection.api, await openRepository(homeOf(process.env), location, base));
  }
}
