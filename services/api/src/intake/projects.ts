import { connectForge, forgeRepositoryOf, type Forge } from '@andon/forge';
import { homeOf } from '@andon/home';
import { loadConfig } from '@andon/library';
import { keyOfRepository, type ForgeRepository, type Target } from '@andon/run';
import { RequestRefusal, valid } from '@andon/run-requests';
import { repositoriesNamed, type Config, type Project } from '@andon/settings';
import { Inject, Injectable } from '@nestjs/common';
import { StoredCredentials } from '../access/stored-credentials';
import { OPTIONS, type ApiOptions } from '../options';

/** One repository of one project. */
export interface Listed {
  projectName: string;
  project: Project;
  entry: Project['repositories'][number];
  repository?: ForgeRepository;
}
export type Hosted = Listed & { repository: ForgeRepository };

export function listedIn(config: Config): Listed[] {
  return Object.entries(config.projects).flatMap(([projectName, project]) =>
    project.repositories.map((entry) => ({
      projectName,
      project,
      entry,
      repository: forgeRepositoryOf(config, entry),
    })),
  );
}

export const hostedIn = (config: Config): Hosted[] =>
  listedIn(config).filter((listed): listed is Hosted => !!listed.repository);

export const nameOf = ({ repository, entry }: Listed): string => repository?.name ?? entry.url;

/** The projects of config.yaml as it is now. */
@Injectable()
export class Projects {
  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly credentials: StoredCredentials,
  ) {}

  async config(): Promise<Config> {
    return valid(await loadConfig(homeOf(this.options.env)));
  }

  async connect(repository: ForgeRepository): Promise<Forge> {
    return connectForge(repository, await this.credentials.environment());
  }

  async hosting(key: string): Promise<Hosted | undefined> {
    return hostedIn(await this.config()).find(({ repository }) => keyOfRepository(repository) === key);
  }

  /** A project's repositories, or those of them that have this name. */
  async named(projectName: string, wanted?: string): Promise<Listed[]> {
    const config = await this.config();
    const all = listedIn(config).filter((listed) => listed.projectName === projectName);
    if (all.length > 0) return all.filter(({ entry }) => repositoriesNamed([entry], wanted).length > 0);
    const known = Object.keys(config.projects).join(', ');
    const remedy = known ? `Choose from ${known}.` : 'Add it under `projects`.';
    throw new RequestRefusal('unusable', 'unknown_project', `config.yaml has no project "${projectName}". ${remedy}`);
  }

  /** Undefined unless the project has delivery on, and still lists the repository. */
  async targetOf(
    projectName: string | null | undefined,
    wanted: string,
    baseBranch?: string,
  ): Promise<Target | undefined> {
    const [listed] = projectName ? await this.named(projectName, wanted) : [];
    if (!listed?.project.delivery || !listed.repository) return undefined;
    return { ...listed.repository, url: listed.entry.url, baseBranch, publicUrl: (await this.config()).publicUrl };
  }
}
