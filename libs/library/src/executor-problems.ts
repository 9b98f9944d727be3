import { BUILT_IN_EXECUTORS, quote, suggest } from '@andon/settings';
import type { Config, ExecutorSettings, Located, Problem } from '@andon/settings';

type Fault = [key: string, message: string];

const KEYS_OF_BUILT_IN: Record<string, string[]> = { codex: ['models'], grok: ['models', 'baseUrl', 'env', 'mounts'] };
const NEEDED = ['command', 'api', 'baseUrl', 'keyEnv', 'tools'] as const;

function faultsOf(name: string, settings: ExecutorSettings): Fault[] {
  if (name === 'auto' || BUILT_IN_EXECUTORS.includes(name)) {
    const allowed = KEYS_OF_BUILT_IN[name] ?? [];
    return Object.keys(settings)
      .filter((key) => !allowed.includes(key))
      .map((key) => [key, `${name} is built in, and takes no ${key}. For a command of your own, use another name.`]);
  }
  const faults = NEEDED.filter((key) => settings[key] === undefined).map((key): Fault => [
    key,
    `The executor ${name} has no ${key}. Add it.`,
  ]);
  if (settings.tools === 'mcp' && !JSON.stringify(settings).includes('{mcpUrl}'))
    faults.push(['tools', `Nothing tells ${name} where its tools are. Put {mcpUrl} in its command, env or files.`]);
  return faults;
}

export function executorProblems({ content: { executor, executors }, problemAt }: Located<Config>): Problem[] {
  const problems = Object.entries(executors).flatMap(([name, settings]) =>
    faultsOf(name, settings).map(([key, message]) => problemAt(['executors', name, key], message)),
  );
  const known = [...new Set(['auto', ...BUILT_IN_EXECUTORS, ...Object.keys(executors)])];
  if (!known.includes(executor))
    problems.push(problemAt(['executor'], `executor cannot be ${quote(executor)}. ${suggest(executor, known)}`));
  return problems;
}
