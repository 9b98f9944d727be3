import { homeOf, Refusal } from '@andon/home';
import { type Explanation, explanationSchema } from '@andon/protocol';
import { connect } from '../connect';
import { findRun } from '../runs/find-run';
import { projectFileOf, withIntake } from '@andon/host/repository';
import { readTextFile } from '../runs/text-file';

export interface ExplainOptions {
  repo?: string;
  base?: string;
  workflow?: string;
  run?: string;
}

/** The API answers with the code that starts a run, from the same stored base. */
export async function explain({ repo, base, workflow: choice, run: runName }: ExplainOptions): Promise<Explanation> {
  if (runName !== undefined) {
    if (repo ?? base ?? choice)
      throw new Refusal('bad_usage', 'A run has its own repository and workflow. Give --run alone.');
    const { connection, run } = await findRun(runName);
    return connection.api.get(explanationSchema, `library/explain/${run.id}`, {});
  }
  const workflow =
    choice !== undefined && /[./]/.test(choice)
      ? { name: choice, text: await readTextFile(choice, 'workflow') }
      : choice;
  return withIntake(async ({ openRepository }) => {
    const repository = await openRepository({ location: repo ?? '.', base, cacheDir: homeOf(process.env).cache });
    const projectFile = await projectFileOf(repository);
    const { api } = await connect();
    const source = await repository.store(await api.knownBases(repository.key), api);
    return api.send(explanationSchema, 'POST', 'library/explain', { source, projectFile, workflow });
  });
}
