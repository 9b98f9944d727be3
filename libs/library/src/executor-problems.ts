import { BUILT_IN_EXECUTORS, executorSettingsProblems } from '@andon/agent/executors';
import { type Config, type Located, type Problem, quote, suggest } from '@andon/settings';

export function executorProblems({ content: { executor, executors }, problemAt }: Located<Config>): Problem[] {
  const problems = Object.entries(executors).flatMap(([name, settings]) =>
    executorSettingsProblems(name, settings).map(([key, message]) => problemAt(['executors', name, key], message)),
  );
  const known = [...new Set(['auto', ...BUILT_IN_EXECUTORS, ...Object.keys(executors)])];
  if (!known.includes(executor))
    problems.push(problemAt(['executor'], `executor cannot be ${quote(executor)}. ${suggest(executor, known)}`));
  return problems;
}
