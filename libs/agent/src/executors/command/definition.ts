import type { ExecutorSettings } from '@andon/settings';
import { findProgram } from '../../cli/program';
import { apiKeyOf, type ExecutorSetup, type SettingsProblem, type Unavailable } from '../adapter';

const REQUIRED = ['command', 'api', 'baseUrl', 'keyEnv', 'tools'] as const;

export type CommandDefinition = ExecutorSettings & Required<Pick<ExecutorSettings, (typeof REQUIRED)[number]>>;

export function checkSettings(name: string, settings: ExecutorSettings): SettingsProblem[] {
  const missing = REQUIRED.filter((key) => settings[key] === undefined);
  const problems = missing.map((key): SettingsProblem => [key, `The executor ${name} has no ${key}. Add it.`]);
  if (settings.tools === 'mcp' && !JSON.stringify(settings).includes('{mcpUrl}'))
    problems.push(['tools', `Nothing tells ${name} where its tools are. Put {mcpUrl} in its command, env or files.`]);
  return problems;
}

export interface FoundCommand {
  ok: true;
  definition: CommandDefinition;
  program: string;
  key: string;
}

export async function findCommand({ name, settings, env }: ExecutorSetup): Promise<FoundCommand | Unavailable> {
  const missing = REQUIRED.find((key) => settings[key] === undefined);
  if (missing) return { ok: false, message: `The executor ${name} has no ${missing}. Add it in config.yaml.` };
  const definition = settings as CommandDefinition;
  const [wanted = ''] = definition.command;
  const program = await findProgram(wanted, env);
  if (!program)
    return { ok: false, message: `The ${wanted} command is not on PATH. Install it, or choose another executor.` };
  const key = apiKeyOf(env, definition.keyEnv);
  if (key) return { ok: true, definition, program, key };
  const message = `The executor ${name} needs ${definition.keyEnv}, which is not set. It runs in the sandbox, where no login is ever mounted, so export a key.`;
  return { ok: false, message, lacksKey: true };
}
