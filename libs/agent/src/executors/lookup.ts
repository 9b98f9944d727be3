import type { Config, Executors, ExecutorSettings } from '@andon/settings';
import type { Role } from '@andon/workflow';
import type { ExecutorAdapter, SettingsProblem } from './adapter';
import { EXECUTOR_ADAPTERS } from './adapters';

export const BUILT_IN_EXECUTORS = EXECUTOR_ADAPTERS.flatMap(({ name }) => (typeof name === 'string' ? name : []));

/** The executors that use each credential. */
export const EXECUTOR_CREDENTIALS = new Map<string, string[]>();
for (const { name, credentials } of EXECUTOR_ADAPTERS) {
  const users = typeof name === 'string' ? [name] : [];
  for (const key of credentials) EXECUTOR_CREDENTIALS.set(key, [...(EXECUTOR_CREDENTIALS.get(key) ?? []), ...users]);
}

export const isExecutorVariable = (name: string): boolean =>
  EXECUTOR_CREDENTIALS.has(name) || EXECUTOR_ADAPTERS.some(({ variables }) => variables?.test(name));

export function findExecutor(
  name: string,
  executors: Executors,
): { adapter: ExecutorAdapter; name: string; settings: ExecutorSettings } | undefined {
  const given = Object.hasOwn(executors, name) ? executors[name] : undefined;
  const adapter =
    EXECUTOR_ADAPTERS.find((candidate) => candidate.name === name) ??
    EXECUTOR_ADAPTERS.find(({ name: serves }) => given && typeof serves === 'function' && serves(given));
  const { defaults } = adapter ?? {};
  const merged = { env: { ...defaults?.env, ...given?.env }, models: { ...defaults?.models, ...given?.models } };
  return adapter && { adapter, name, settings: { ...defaults, ...given, ...merged } };
}

export const noSuchExecutor = (name: string, executors: Executors): string =>
  `There is no executor "${name}". Choose from ${[...new Set([...BUILT_IN_EXECUTORS, ...Object.keys(executors)])].join(', ')}, ` +
  'or describe it under executors in config.yaml.';

/** What is wrong under `executors.<name>` in config.yaml. */
export function executorSettingsProblems(name: string, settings: ExecutorSettings): SettingsProblem[] {
  const adapter = name === 'auto' ? undefined : findExecutor(name, { [name]: settings })?.adapter;
  const refusal = (key: string): string =>
    typeof adapter?.name === 'function'
      ? `The executor ${name} takes no ${key}. Remove it.`
      : `${name} is built in, and takes no ${key}. For a command of your own, use another name.`;
  const unknown = Object.keys(settings).filter((key) => !adapter?.settings.some((taken) => taken === key));
  return [
    ...unknown.map((key): SettingsProblem => [key, refusal(key)]),
    ...(adapter?.checkSettings?.(name, settings) ?? []),
  ];
}

export function cannotEnforce(
  name: string,
  executors: Executors,
  role: Role,
  tools: readonly string[],
): string | undefined {
  const found = findExecutor(name, executors);
  return found?.adapter.cannotEnforce?.(found, role, tools);
}

/** The full name of a tier's model on one executor. A name that is no tier stays as it is. */
export function modelFor(
  { models, executors }: Pick<Config, 'models' | 'executors'>,
  executor: string,
  named: string,
): string {
  const tiers: Partial<Record<string, string>> = { ...models, ...findExecutor(executor, executors)?.settings.models };
  return (Object.hasOwn(models, named) && tiers[named]) || named;
}
