import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { jsonSchemaOf } from '../../answer';
import type { Invocation } from '../../cli/cli-process';
import { cacheLifeFor } from '../../cost/cache-life';
import type { CallTracker } from '../../call-tracker';
import { environmentForClaude } from './installation';
import { SERVER_NAME, TOOL_PREFIX, type ToolServer } from '../../cli/tool-server';

export interface Launch {
  program: string;
  env: NodeJS.ProcessEnv;
  /** Given only to a CLI that has no login. */
  apiKey?: string;
  /** Private to this call. */
  folder: string;
  server: ToolServer;
  maxOutputTokens: number;
}

const ORIENTATION =
  `The repository is reachable only through the tools whose names start with ${TOOL_PREFIX}, and their paths start ` +
  'at its root. Your working directory is an empty folder that has nothing to do with it. ' +
  'Give your final answer with the StructuredOutput tool.';

/** The brief and the server's secret go in files and the prompt on stdin: any process can read a command line. */
export async function prepareInvocation<T>({ call, maxTurns }: CallTracker<T>, launch: Launch): Promise<Invocation> {
  const { folder, server } = launch;
  const [cwd, systemFile, serversFile] = [join(folder, 'empty'), join(folder, 'system.md'), join(folder, 'mcp.json')];
  const toolbox = { type: 'http', url: server.url, headers: { Authorization: `Bearer ${server.secret}` } };
  await mkdir(cwd);
  await writeFile(systemFile, `${call.system}\n\n${ORIENTATION}`, { mode: 0o600 });
  await writeFile(serversFile, JSON.stringify({ mcpServers: { [SERVER_NAME]: toolbox } }), { mode: 0o600 });

  const args = [
    ...['--print', '--restricted', '--strict-mcp-config', '--no-session-persistence', '--disable-slash-commands'],
    ...['--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
    ...['--permission-mode', 'dontAsk', '--tools', '', '--allowedTools', `mcp__${SERVER_NAME}`],
    ...['--mcp-config', serversFile, '--system-prompt-file', systemFile],
    ...['--json-schema', JSON.stringify(jsonSchemaOf(call.answerSchema))],
    ...['--max-turns', String(maxTurns), `--model=${call.model}`],
    ...(call.effort ? ['--effort', call.effort] : []),
  ];
  const env = {
    HOME: folder,
    ...environmentForClaude(launch.env),
    ...(launch.apiKey && { ANTHROPIC_API_KEY: launch.apiKey }),
    ANTHROPIC_CUSTOM_HEADERS: `x-andon-run: ${call.runId}\nx-andon-role: ${call.role}`,
    // Otherwise "@path" in a ticket sends that file of the host to the model.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(launch.maxOutputTokens),
    CLAUDE_CODE_MAX_RETRIES: '3',
    CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
    // Left alone, the CLI keeps the cache for an hour only with a subscription.
    ...(cacheLifeFor(call.toolbox) === '1h' && { CLAUDE_CODE_PROMPT_CACHE_TTL: '1h' }),
    MAX_STRUCTURED_OUTPUT_RETRIES: '2',
    // The toolbox bounds its own time and output. The CLI would move a long result to a file that no tool can read.
    MCP_TOOL_TIMEOUT: String(Math.ceil(call.timeoutMs)),
    CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: String(Math.ceil(call.timeoutMs)),
    MAX_MCP_OUTPUT_TOKENS: '100000',
    ENABLE_TOOL_SEARCH: 'false',
  };
  // A prompt that starts with a slash would be taken for a command.
  return { program: launch.program, args, folder, cwd, env, stdin: `Your task:\n\n${call.prompt}` };
}
