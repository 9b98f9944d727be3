import { type Login, openRepository, type Remote, withRemote } from '@andon/git';
import { homeOf } from '@andon/home';
import type { KnownBases } from '@andon/protocol';
import type { ForgeRepository } from '@andon/run';
import { ArtifactStore, Database } from '@andon/store';
import { Inject, Injectable } from '@nestjs/common';
import { OPTIONS, type ApiOptions } from '../options';
import type { Order } from './run-starter';
import { projectFileOf } from './project-file';
import { Projects } from './projects';

export interface Place {
  url: string;
  repository?: ForgeRepository;
}

/** Clones repositories on demand, and stores the commits that runs start from. */
@Injectable()
export class Sources {
  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly artifacts: ArtifactStore,
    private readonly database: Database,
    private readonly projects: Projects,
  ) {}

  async store(place: Place, base?: string): Promise<Pick<Order, 'source' | 'projectFile' | 'branch'>> {
    const opened = await openRepository({
      location: place.url,
      base,
      cacheDir: homeOf(this.options.env).cache,
      login: await this.loginOf(place),
    });
    const text = await opened.readProjectFile();
    return {
      projectFile: projectFileOf(text === undefined ? undefined : { name: 'andon.yaml', text }),
      source: await opened.store(await this.knownBases(opened.key), this.artifacts),
      branch: { prefix: opened.branchPrefix },
    };
  }

  async withRemote<T>(place: Place, work: (remote: Remote) => Promise<T>): Promise<T> {
    const { artifacts } = this;
    return withRemote(
      { url: place.url, cacheDir: homeOf(this.options.env).cache, login: await this.loginOf(place), artifacts },
      work,
    );
  }

  /** Newest first, without those whose bundles have been purged. */
  async knownBases(key: string): Promise<KnownBases> {
    const bases = await this.database.rows<KnownBases[number]>(
      `SELECT base_commit AS "baseCommit", bundles FROM runs WHERE repository_key = $1
       GROUP BY base_commit, bundles ORDER BY max(created_at) DESC LIMIT 50`,
      [key],
    );
    const gone = new Set<string>();
    for (const bundle of new Set(bases.flatMap(({ bundles }) => bundles)))
      if (!(await this.artifacts.has(bundle))) gone.add(bundle);
    return bases.filter(({ bundles }) => !bundles.some((bundle) => gone.has(bundle)));
  }

  private async loginOf({ url, repository }: Place): Promise<Login | undefined> {
    const forge = repository && (await this.projects.connect(repository));
    return forge && ((): ReturnType<Login> => forge.gitLogin(url));
  }
}
