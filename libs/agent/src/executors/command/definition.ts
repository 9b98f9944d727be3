import type { Executors, ExecutorSettings } from '@andon/settings';
import { isWriter, WRITE_TOOLS, type Role } from '@andon/workflow';

type Needed = 'command' | 'api' | 'baseUrl' | 'keyEnv' | 'tools';
export type CommandDefinition = ExecutorSettings & { [Key in Needed]: NonNullable<ExecutorSettings[Key]> };

const GROK: CommandDefinition = {
  command: [
    ...['grok', '--no-auto-update', '-p', '{prompt}', '-m', '{model}', '--cwd', '{cwd}'],
    ...['--output-format', 'json', '--always-approve'],
  ],
  ...{ api: 'openai', baseUrl: 'https://api.x.ai/v1', keyEnv: 'XAI_API_KEY', tools: 'mcp' },
  env: { GROK_MODELS_BASE_URL: '{apiUrl}' },
  files: { '.grok/config.toml': '[mcp_servers.andon]\nurl = "{mcpUrl}"\n' },
};

/** How to run a CLI that works whole in the sandbox: Grok, or one that the operator describes. */
export function commandOf(name: string, executors: Executors): CommandDefinition | undefined {
  const settings = Object.hasOwn(executors, name) ? executors[name] : undefined;
  if (name === 'grok') return { ...GROK, ...settings, env: { ...GROK.env, ...settings?.env } };
  const { command, api, baseUrl, keyEnv, tools } = settings ?? {};
  return command && api && baseUrl && keyEnv && tools
    ? { ...settings, command, api, baseUrl, keyEnv, tools }
    : undefined;
}

/** A CLI with its own tools can run and write anything in its workspace, so the role has to hold those rights. */
export function cannotEnforce(
  name: string,
  executors: Executors,
  role: Role,
  tools: readonly string[],
): string | undefined {
  if (commandOf(name, executors)?.tools !== 'own') return undefined;
  const lacking = ['read_file', 'run_command', ...(isWriter(role) ? WRITE_TOOLS : [])].filter(
    (tool) => !tools.includes(tool),
  );
  if (lacking.length === 0) return undefined;
  return (
    `The executor ${name} brings its own tools, so it cannot keep this ${role} agent from ${lacking.join(', ')}. ` +
    `Give the agent another executor, or set executors.${name}.tools to mcp.`
  );
}
