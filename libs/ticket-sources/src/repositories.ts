import { forgeRepositoryOf, forgesOf } from '@andon/forge';
import { keyOfRepository, type ForgeRepository, type Target } from '@andon/run';
import type { IntakeConfig, Project } from './projects';

/** One repository of one project. */
export interface ProjectRepository {
  projectName: string;
  project: Project;
  entry: Project['repositories'][number];
  repository?: ForgeRepository;
}
export type HostedRepository = ProjectRepository & { repository: ForgeRepository };

/** Why no run starts, for whoever asked for one. */
export interface Declined {
  code: string;
  message: string;
}

export const nameOf = ({ repository, entry }: ProjectRepository): string => repository?.name ?? entry.url;

/** Every name that a person may use for a repository: its URL, `acme/shop` or `shop`. */
function namesOf({ entry }: ProjectRepository): string[] {
  const full = forgesOf(entry)[0]?.name ?? entry.url.replace(/(\.git)?\/*$/, '');
  return [entry.url, full, full.slice(full.lastIndexOf('/') + 1)].map((text) => text.toLowerCase());
}

/** A project's repositories, or those of them that have the wanted name. */
export function repositoriesOf(config: IntakeConfig, projectName: string, wanted?: string): ProjectRepository[] {
  const project = Object.hasOwn(config.projects, projectName) ? config.projects[projectName] : undefined;
  return (
    project?.repositories.map((entry) => ({
      projectName,
      project,
      entry,
      repository: forgeRepositoryOf(config, entry),
    })) ?? []
  ).filter((listed) => wanted === undefined || namesOf(listed).includes(wanted.toLowerCase()));
}

export const hostedIn = (config: IntakeConfig): HostedRepository[] =>
  Object.keys(config.projects)
    .flatMap((projectName) => repositoriesOf(config, projectName))
    .filter((listed): listed is HostedRepository => !!listed.repository);

export const hostedAt = (config: IntakeConfig, key: string): HostedRepository | undefined =>
  hostedIn(config).find(({ repository }) => keyOfRepository(repository) === key);

/** Undefined unless the repository's project has delivery on. */
export function targetOf(
  { publicUrl }: IntakeConfig,
  listed?: ProjectRepository,
  baseBranch?: string,
): Target | undefined {
  if (!listed?.project.delivery || !listed.repository) return undefined;
  return { ...listed.repository, url: listed.entry.url, baseBranch, publicUrl };
}

/** A run changes one repository. Code takes it only when the choice is plain: the only one, or the only one named in full. */
export function chooseRepository(
  config: IntakeConfig,
  project: string,
  ticket: string,
  wanted?: string,
): ProjectRepository | Declined {
  const [all, candidates] = [repositoriesOf(config, project), repositoriesOf(config, project, wanted)];
  if (all.length === 0) {
    const known = Object.keys(config.projects).join(', ');
    const remedy = known ? `Choose from ${known}.` : 'Add it under `projects`.';
    return { code: 'unknown_project', message: `config.yaml has no project "${project}". ${remedy}` };
  }
  if (candidates.length === 0) {
    const message = `The project ${project} has no such repository. Choose from ${all.map(nameOf).join(', ')}.`;
    return { code: 'unknown_repository', message };
  }
  const words = new Set(ticket.toLowerCase().match(/[\w./:@-]*\w/g));
  // A bare name such as "api" is too often just a word, unless it is all that was said.
  const isNamed = (listed: ProjectRepository): boolean =>
    namesOf(listed).some((name) => words.has(name) && (name.includes('/') || words.size === 1));
  const [only, ...others] = candidates.length === 1 ? candidates : candidates.filter(isNamed);
  if (only && others.length === 0) return only;
  const message = `Which repository is this for? The project has ${candidates.map(nameOf).join(', ')}.`;
  return { code: 'ambiguous_repository', message };
}
