import { isWriter, WRITE_TOOLS } from '@andon/workflow';
import type { ExecutorAdapter } from '../adapter';
import { checkSettings, findCommand } from './definition';

/** A CLI that the operator describes in config.yaml. All of it runs in the sandbox. */
export const command: ExecutorAdapter = {
  name: () => true,
  settings: ['models', 'command', 'api', 'baseUrl', 'keyEnv', 'tools', 'env', 'files', 'mounts'],
  checkSettings,
  credentials: [],
  /** A CLI with its own tools can run and write anything in its workspace, so the role has to hold those rights. */
  cannotEnforce({ name, settings }, role, tools) {
    const needed = ['read_file', 'run_command', ...(isWriter(role) ? WRITE_TOOLS : [])];
    const lacking = needed.filter((tool) => !tools.includes(tool));
    if (settings.tools !== 'own' || lacking.length === 0) return undefined;
    return (
      `The executor ${name} brings its own tools, so it cannot keep this ${role} agent from ${lacking.join(', ')}. ` +
      `Give the agent another executor, or set executors.${name}.tools to mcp.`
    );
  },
  async check(setup) {
    const found = await findCommand(setup);
    return found.ok ? { ok: true, using: 'key' } : found;
  },
  load: () => import('./executor'),
};

/** Such a command, with its settings filled in. */
export const grok: ExecutorAdapter = {
  ...command,
  name: 'grok',
  settings: ['models', 'baseUrl', 'env', 'mounts'],
  checkSettings: undefined,
  defaults: {
    models: { 'auto-fast': 'grok-4.7', 'auto-standard': 'grok-4.7', 'auto-best': 'grok-4.7' },
    command: 'grok --no-auto-update -p {prompt} -m {model} --cwd {cwd} --output-format json --always-approve'.split(
      ' ',
    ),
    ...{ api: 'openai', baseUrl: 'https://api.x.ai/v1', keyEnv: 'XAI_API_KEY', tools: 'mcp' },
    env: { GROK_MODELS_BASE_URL: '{apiUrl}' },
    files: { '.grok/config.toml': '[mcp_servers.andon]\nurl = "{mcpUrl}"\n' },
  },
  credentials: ['XAI_API_KEY'],
  variables: /^XAI_/,
};
