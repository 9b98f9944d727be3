import type { Explanation } from '@andon/protocol';
import type { Run } from '@andon/run';
import { ApiError } from '../http/api-error';

/** From the run's own record, whatever has been installed since. */
export function explanationOfRun(run: Run): Explanation {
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
