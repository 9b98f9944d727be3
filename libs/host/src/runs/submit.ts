import { type Home, homeOf, Refusal, requireSpace, SPACE_TO_START } from '@andon/home';
import { type Explanation, isIssueUrl, type RunView, type StartRequest, type TicketRequest } from '@andon/protocol';
import { existsSync } from 'node:fs';
import { Connection } from '../stack/connection';
import { openRepository, uploadRepository } from './repository';

export interface NewRun extends Omit<TicketRequest, 'repository'> {
  /** A folder or a URL. Without it, the project's or the issue's repository, else the current folder. */
  repo?: string;
}

const isFolder = (location: string | undefined): boolean => location !== undefined && existsSync(location);

/** The project's repository if that is a folder of this machine, which is then used as `--repo` would be. */
async function folderOf(home: Home, project: string): Promise<string | undefined> {
  const { projects } = await (await import('../settings')).readConfig(home);
  const urls = Object.hasOwn(projects, project) ? projects[project]?.repositories.map(({ url }) => url) : undefined;
  if (!urls) {
    const known = Object.keys(projects).join(', ');
    const remedy = known ? `Choose from ${known}.` : 'Add it under `projects`, or leave --project out.';
    throw new Refusal('unknown_project', `${home.configFile} has no project "${project}". ${remedy}`);
  }
  if (!urls.every(isFolder)) return undefined;
  if (urls.length === 1) return urls[0];
  throw new Refusal('bad_usage', `The project ${project} has ${urls.length} repositories. Name one with --repo.`);
}

/** Connects, and stores the base commit. Nothing is spent until `start`. */
export async function prepareRun(
  { repo: givenRepo, ...chosen }: NewRun,
  { env, note, idempotencyKey }: { env: NodeJS.ProcessEnv; note: (text: string) => void; idempotencyKey: string },
): Promise<{ connection: Connection; start: () => Promise<RunView> }> {
  const home = homeOf(env);
  const { ticket, workflow, project, base } = chosen;
  if (!env.ANDON_URL) requireSpace(home.root, SPACE_TO_START);
  const repo = givenRepo ?? (project === undefined || env.ANDON_URL ? undefined : await folderOf(home, project));
  const connect = (projectFile?: StartRequest['projectFile']): Promise<Connection> =>
    Connection.open(env, {
      note,
      beforeStart: async () => (await import('../doctor/preflight')).preflight(home, env, { projectFile, workflow }),
    });

  // The server has the forge's credentials, so it clones a project's repository or an issue's.
  if (project === undefined ? repo === undefined && isIssueUrl(ticket) : !isFolder(repo)) {
    const connection = await connect();
    // An API that cannot be reached at all is reported now, and not waited for as if it had the request.
    await connection.api.runs({ limit: 1 });
    const request: TicketRequest = { ...chosen, repository: repo };
    return { connection, start: () => connection.once((api, key) => api.startTicket(request, key), idempotencyKey) };
  }
  const { repository, projectFile } = await openRepository(home, repo ?? '.', base);
  const connection = await connect(projectFile);
  if (repository.hasUncommittedWork) {
    const commit = repository.baseCommit.slice(0, 12);
    note(`Note: uncommitted work is not in the run, which starts from commit ${commit}.`);
  }

  const known = await connection.api.knownBases(repository.key);
  // Content is stored by its hash, so an upload is as safe to repeat as the start.
  const source = await connection.once((api) => repository.store(known, api));
  const request = { ...chosen, source, projectFile, branchPrefix: repository.branchPrefix };
  return { connection, start: () => connection.once((api, key) => api.start(request, key), idempotencyKey) };
}

/** What a run would get. The API answers with the code that starts a run, from the same stored base. */
export async function explainRun(
  { repo = '.', base, workflow }: Pick<NewRun, 'repo' | 'base' | 'workflow'>,
  connect: () => Promise<Connection>,
): Promise<Explanation> {
  const opened = await openRepository(homeOf(process.env), repo, base);
  const { api } = await connect();
  return api.explain({ ...(await uploadRepository(api, opened)), workflow });
}
