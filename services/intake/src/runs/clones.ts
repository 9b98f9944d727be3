import { connectForge, type Forge } from '@andon/forge';
import { openRepository, withRemote, type Login, type Remote } from '@andon/git';
import type { ForgeRepository } from '@andon/run';
import { ConfigFile } from '@andon/run-requests';
import { Credentials } from '@andon/service';
import { ArtifactStore, RunListRepository } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { projectFileOf } from './project-file';
import type { NewRun } from './run-starter';

/** Clones repositories on demand, and stores the commits that runs start from. `repository` is given for one on a forge. */
@Injectable()
export class Clones {
  private readonly cacheDir: string;

  constructor(
    { home }: ConfigFile,
    private readonly artifacts: ArtifactStore,
    private readonly credentials: Credentials,
    private readonly runList: RunListRepository,
  ) {
    this.cacheDir = home.cache;
  }

  async connect(repository: ForgeRepository): Promise<Forge> {
    return connectForge(repository, await this.credentials.environment());
  }

  async store(
    url: string,
    repository?: ForgeRepository,
    base?: string,
  ): Promise<Pick<NewRun, 'source' | 'projectFile' | 'branch'>> {
    const login = await this.loginOf(url, repository);
    const opened = await openRepository({ location: url, base, cacheDir: this.cacheDir, login });
    const text = await opened.readProjectFile();
    return {
      projectFile: projectFileOf(text === undefined ? undefined : { name: 'andon.yaml', text }),
      source: await opened.store(await this.runList.knownBases(opened.key), this.artifacts),
      branch: { prefix: opened.branchPrefix },
    };
  }

  async withRemote<T>(url: string, repository: ForgeRepository, work: (remote: Remote) => Promise<T>): Promise<T> {
    const { artifacts, cacheDir } = this;
    return withRemote({ url, cacheDir, login: await this.loginOf(url, repository), artifacts }, work);
  }

  private async loginOf(url: string, repository?: ForgeRepository): Promise<Login | undefined> {
    const forge = repository && (await this.connect(repository));
    return forge && ((): ReturnType<Login> => forge.gitLogin(url));
  }
}
