import { type Home, homeOf } from '@andon/home';
import { type StartRequest, startRequestSchema } from '@andon/protocol';
import { Connection } from '../api/connection';
import { Refusal } from '../refusal';
import { note } from '../terminal/output';
import { readTicket } from './given-text';
import { projectFileOf, withIntake } from './repository';
import { readTextFile } from './text-file';

export interface RunOptions {
  file?: string;
  repo?: string;
  project?: string;
  base?: string;
  workflow?: string;
  ref?: string;
  allowProtected?: string[];
}

async function locationOf(home: Home, { repo, project }: RunOptions): Promise<string> {
  if (project === undefined) return repo ?? '.';
  if (process.env.ANDON_URL) {
    if (repo) return repo;
    throw new Refusal('bad_usage', "A remote Andon's projects cannot be read from here. Add --repo.");
  }

  const { projects } = await (await import('./preflight')).readConfig(home);
  const urls = Object.hasOwn(projects, project) ? projects[project]?.repositories.map(({ url }) => url) : undefined;
  if (!urls) {
    const known = Object.keys(projects).join(', ');
    const remedy = known ? `Choose from ${known}.` : 'Add it under `projects`, or leave --project out.';
    throw new Refusal('unknown_project', `${home.configFile} has no project "${project}". ${remedy}`);
  }
  const [only, ...others] = urls;
  if (repo) return repo;
  if (only && others.length === 0) return only;
  throw new Refusal('bad_usage', `The project ${project} has ${urls.length} repositories. Name one with --repo.`);
}

/** The name of an installed workflow has no dot and no slash. */
async function workflowOf(choice: string | undefined): Promise<StartRequest['workflow']> {
  if (choice === undefined || !/[./]/.test(choice)) return choice;
  return { name: choice, text: await readTextFile(choice, 'workflow') };
}

function checkOptions({ ref, allowProtected }: RunOptions): void {
  const { shape } = startRequestSchema;
  const problems = {
    '--ref': shape.ref.safeParse(ref),
    '--allow-protected': shape.allowProtected.safeParse(allowProtected),
  };
  for (const [option, { error }] of Object.entries(problems)) {
    if (error) throw new Refusal('bad_usage', `${option} cannot be used: ${error.issues[0]?.message}.`);
  }
}

/** Checks the input, cheapest first, then connects and stores the base commit. Nothing is spent here. */
export async function prepareRun(
  words: string[],
  options: RunOptions,
): Promise<{ connection: Connection; request: StartRequest }> {
  const { env } = process;
  const home = homeOf(env);
  const { project, base, ref, allowProtected } = options;
  checkOptions(options);
  const ticket = await readTicket(words, options.file);
  const workflow = await workflowOf(options.workflow);
  const location = await locationOf(home, options);

  return withIntake(async ({ openRepository }) => {
    const repository = await openRepository({ location, base, cacheDir: home.cache });
    const projectFile = await projectFileOf(repository);
    const connection = await Connection.open(env, {
      beforeStart: async () => (await import('./preflight')).preflight(home, env, { projectFile, workflow }),
    });
    if (repository.hasUncommittedWork) {
      const commit = repository.baseCommit.slice(0, 12);
      note(`Note: uncommitted work is not in the run, which starts from commit ${commit}.`);
    }

    const source = await repository.store(await connection.api.knownBases(repository.key), connection.api);
    const { branchPrefix } = repository;
    return {
      connection,
      request: { ticket, source, projectFile, workflow, project, ref, allowProtected, branchPrefix },
    };
  });
}
