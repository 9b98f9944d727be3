import type { Explanation } from '@andon/protocol';
import { runIdSchema } from '@andon/run';
import { readRun, type Database } from '@andon/store';
import { ApiError } from '../api-error';

/** From the run's own record, whatever has been installed since. */
export async function explanationOfRun(database: Database, id: string): Promise<Explanation> {
  const run = runIdSchema.safeParse(id).success ? await readRun(database, id) : undefined;
  if (!run) throw new ApiError(404, 'unknown_run', 'There is no such run. `andon runs` lists them.');
  const { match, agents, executor } = run.settings;
  if (!match) throw new ApiError(404, 'not_found', 'This run has no record of what matched.');
  return {
    ...match,
    refusal: null,
    agents: run.workflow.graph.nodes.flatMap((node) => {
      const agent = agents[node.id];
      if (!agent || !('role' in node)) return [];
      const { name, library = '', reason = '', model, effort = null, skills = [] } = agent;
      return {
        ...{ node: node.id, role: node.role, name, library, reason, model, effort },
        executor: agent.executor ?? executor,
        skills: skills.map((skill) => skill.name),
      };
    }),
  };
}
