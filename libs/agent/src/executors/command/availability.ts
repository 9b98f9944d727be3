import { BUILT_IN_EXECUTORS, type Executors } from '@andon/settings';
import { apiKeyOf } from '../../api-key';
import { findProgram } from '../../cli/program';
import { commandOf, type CommandDefinition } from './definition';

export const noSuchExecutor = (name: string, executors: Executors): string =>
  `There is no executor "${name}". Choose from ${[...new Set([...BUILT_IN_EXECUTORS, ...Object.keys(executors)])].join(', ')}, ` +
  'or describe it under executors in config.yaml.';

export async function findCommand(
  name: string,
  executors: Executors,
  env: NodeJS.ProcessEnv,
): Promise<{ definition: CommandDefinition; program: string; key: string } | { message: string; lacksKey?: boolean }> {
  const definition = commandOf(name, executors);
  if (!definition) return { message: noSuchExecutor(name, executors) };
  const [wanted = ''] = definition.command;
  const program = await findProgram(wanted, env);
  if (!program) return { message: `The ${wanted} command is not on PATH. Install it, or choose another executor.` };
  const key = apiKeyOf(env, definition.keyEnv);
  if (key) return { definition, program, key };
  return {
    message: `The executor ${name} needs ${definition.keyEnv}, which is not set. It runs in the sandbox, where no login is ever mounted, so export a key.`,
    lacksKey: true,
  };
}
