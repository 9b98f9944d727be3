import type { CommandEntry } from '@andon/settings';
import { findCheckScopes } from './check-scopes';
import { isBelow } from './folders';
import { findProjects, isVerified, type Project } from './projects';
import { ProjectFiles, type Member, type Repository } from './project-files';
import { TooMany } from './too-many';

export interface Detected {
  languages: string[];
  setup: CommandEntry[];
  /** Empty when nothing was found that could fail. */
  verify: CommandEntry[];
  /** Says so when the repository is past a limit, and nothing was detected for that reason. */
  tooMany?: string;
}

/** The commands of every project in the repository. */
export async function detectCommands(repository: Repository): Promise<Detected> {
  let found: Project[];
  try {
    found = await findProjects(new ProjectFiles(repository));
  } catch (error) {
    if (error instanceof TooMany) return { languages: [], setup: [], verify: [], tooMany: error.message };
    throw error;
  }
  // A manifest that only brings a formatter or builds the docs is not worth the risk of a failed setup. Where nothing
  // is verified, the user will name the verify commands, and those need their dependencies.
  const verified = found.filter(isVerified);
  const installed =
    verified.length > 0 ? found.filter((project) => isVerified(project) || serves(project, verified)) : found;
  return {
    languages: [...new Set(found.map(({ language }) => language))],
    setup: [
      ...new Set(installed.flatMap(({ tools = [] }) => tools)),
      ...installed.flatMap(({ folder, setup }) => setup.map((run) => entryOf(run, folder))),
    ],
    verify: await checksOf(repository, verified),
  };
}

const serves = ({ ecosystem }: Project, projects: Project[]): boolean =>
  projects.some((project) => project.ecosystem === ecosystem && ecosystem.inheritsPackages);

async function checksOf(repository: Repository, projects: Project[]): Promise<CommandEntry[]> {
  const withMembers = (project: Project): Member[] => [project, ...(project.members ?? [])];
  const scopes = await findCheckScopes(repository, projects.flatMap(withMembers));
  const usesOf = ({ folder }: Member): string[] => scopes.get(folder)?.uses ?? [];
  // A project uses more than any that it uses, so it comes after them and finds what they build.
  const rank = (project: Project): number => usesOf(project).length + (project.folder === '.' ? 1 : 0);
  const ordered = projects.toSorted((a, b) => rank(a) - rank(b)).flatMap(withMembers);
  // These may import the project around them by its name, and through it any other.
  const nested: Member[] = projects.filter((inner) =>
    projects.some((outer) => isBelow(outer.folder, inner.folder) && outer.ecosystem === inner.ecosystem),
  );

  return ordered.flatMap((project) => {
    const { folder, verify, builds = [] } = project;
    const paths = nested.includes(project) ? undefined : scopes.get(folder)?.paths;
    const isUsed = ordered.some(
      (other) => other !== project && other.verify.length > 0 && usesOf(other).includes(folder),
    );
    // A change to a project that uses this one needs it built, too.
    return verify.map((run) => entryOf(run, folder, isUsed && builds.includes(run) ? undefined : paths));
  });
}

function entryOf(run: string, cwd: string, paths?: string[]): CommandEntry {
  return cwd === '.' ? run : { run, cwd, ...(paths && { paths }) };
}
