import { type Home, homeOf, Refusal, requireRoom, ROOM_TO_BEGIN } from '@andon/home';
import { Connection } from '@andon/host';
import {
  idempotencyKeySchema,
  isIssueUrl,
  type RunView,
  type StartRequest,
  startRequestSchema,
  type TicketRequest,
} from '@andon/protocol';
import { existsSync } from 'node:fs';
import { note } from '../terminal/output';
import { readTicket } from './given-text';
import { projectFileOf, withIntake } from '@andon/host/repository';
import { readTextFile } from './text-file';

export interface RunOptions {
  file?: string;
  repo?: string;
  project?: string;
  base?: string;
  workflow?: string;
  ref?: string;
  patch?: string;
  allowProtected?: string[];
  maxCost?: number;
  idempotencyKey: string;
}

/** The name of an installed workflow has no dot and no slash. */
async function workflowOf(choice: string | undefined): Promise<StartRequest['workflow']> {
  if (choice === undefined || !/[./]/.test(choice)) return choice;
  return { name: choice, text: await readTextFile(choice, 'workflow') };
}

function checkOptions({ ref, allowProtected, idempotencyKey }: RunOptions): void {
  const { shape } = startRequestSchema;
  const problems = {
    '--ref': shape.ref.safeParse(ref),
    '--allow-protected': shape.allowProtected.safeParse(allowProtected),
    '--idempotency-key': idempotencyKeySchema.safeParse(idempotencyKey),
  };
  for (const [option, { error }] of Object.entries(problems)) {
    if (error)
      throw new Refusal('bad_usage', `${option} cannot be used: ${error.issues[0]?.message.replace(/\.$/, '')}.`);
  }
}

const isFolder = (location: string | undefined): boolean => location !== undefined && existsSync(location);

/** The project's repository if that is a folder of this machine, which is then used as `--repo` would be. */
async function folderOf(home: Home, project: string): Promise<string | undefined> {
  const { projects } = await (await import('@andon/host/settings')).readConfig(home);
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

/** Checks the input, cheapest first, then connects and stores the base commit. Nothing is spent until `start`. */
export async function prepareRun(
  words: string[],
  options: RunOptions,
): Promise<{ connection: Connection; start: () => Promise<RunView> }> {
  const { env } = process;
  const home = homeOf(env);
  const { project, base, ref, allowProtected, maxCost, idempotencyKey } = options;
  const overrides = maxCost === undefined ? undefined : { runCostUsd: maxCost };
  checkOptions(options);
  if (!env.ANDON_URL) requireRoom(home.root, ROOM_TO_BEGIN);
  const ticket = await readTicket(words, options.file);
  const workflow = await workflowOf(options.workflow);
  const patch = options.patch === undefined ? undefined : await readTextFile(options.patch, 'patch');
  const repo = options.repo ?? (project === undefined || env.ANDON_URL ? undefined : await folderOf(home, project));
  const chosen = { ticket, workflow, project, ref, allowProtected, base, patch, overrides };
  const connect = (projectFile?: StartRequest['projectFile']): Promise<Connection> =>
    Connection.open(env, {
      note,
      beforeStart: async () => (await import('./preflight')).preflight(home, env, { projectFile, workflow }),
    });

  // The server has the forge's credentials, so it clones a project's repository or an issue's.
  if (project === undefined ? repo === undefined && isIssueUrl(ticket) : !isFolder(repo)) {
    const connection = await connect();
    // An API that cannot be reached at all is reported now, and not waited for as if it had the request.
    await connection.api.runs({ limit: 1 });
    const request: TicketRequest = { ...chosen, repository: repo };
    return { connection, start: () => connection.once((api, key) => api.startTicket(request, key), idempotencyKey) };
  }
  return withIntake(async ({ openRepository }) => {
    const repository = await openRepository({ location: repo ?? '.', base, cacheDir: home.cache });
    const projectFile = await projectFileOf(repository);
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
  });
}
