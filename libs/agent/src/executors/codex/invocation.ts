import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SERVER_NAME, type ToolServer } from '../../cli/tool-server';
import type { Invocation } from '../../cli/cli-process';
import { contextTokensOf } from '../../cost/pricing';
import type { AgentCall } from '../../executor';
import { environmentForCodex, featuresOf } from './installation';

export const SECRET_HEADER = 'x-andon-secret';

export interface Launch {
  program: string;
  env: NodeJS.ProcessEnv;
  /** Private to this call. */
  folder: string;
  isSignedIn: boolean;
  gatewayUrl: string;
  server: ToolServer;
}

const ORIENTATION =
  'The repository is reachable only through your tools, and their paths start at its root. ' +
  'End with your answer as one JSON object, and nothing after it.';

/** The gateway takes out every tool that is not the role's. These also keep Codex from reading or starting things. */
const FEATURES_OFF = [
  ...['shell_tool', 'unified_exec', 'shell_snapshot', 'view_image', 'browser_use', 'computer_use', 'sleep_tool'],
  ...['apps', 'plugins', 'hooks', 'memories', 'goals', 'multi_agent', 'image_generation', 'tool_suggest'],
  ...['daemon_auto_start', 'api_key_model_discovery', 'unbounded_connection_retries', 'enable_request_compression'],
  ...['incremental_tools', 'incremental_tools_legacy'],
];

/** Codex's own entries for recent models reach tools only through scripts, and cut results at 10,000 tokens. */
const catalogOf = (model: string): object => ({
  models: [
    {
      ...{ slug: model, display_name: model, visibility: 'list', priority: 1, supported_in_api: true },
      ...{ shell_type: 'disabled', experimental_supported_tools: [], supported_reasoning_levels: [] },
      ...{ support_verbosity: false, base_instructions: ORIENTATION, input_modalities: ['text', 'image'] },
      truncation_policy: { mode: 'tokens', limit: 100_000 },
      context_window: Math.min(contextTokensOf(model), 272_000),
    },
  ],
});

/** The brief goes in a file, the prompt on stdin and the secret in a variable: any process can read a command line. */
export async function prepareInvocation<T>(call: AgentCall<T>, launch: Launch): Promise<Invocation> {
  const { program, folder, server, isSignedIn } = launch;
  const [cwd, briefFile, catalogFile] = [join(folder, 'empty'), join(folder, 'brief.md'), join(folder, 'models.json')];
  await mkdir(cwd);
  await writeFile(briefFile, `${call.system}\n\n${ORIENTATION}`, { mode: 0o600 });
  await writeFile(catalogFile, JSON.stringify(catalogOf(call.model)));
  const privateHome = { ...environmentForCodex(launch.env), HOME: folder, CODEX_HOME: folder };
  const features = await featuresOf(program, privateHome);

  const [provider, toolbox] = [`model_providers.${SERVER_NAME}`, `mcp_servers.${SERVER_NAME}`];
  const settings = {
    model_provider: SERVER_NAME,
    [`${provider}.name`]: 'Andon',
    [`${provider}.base_url`]: launch.gatewayUrl,
    [`${provider}.wire_api`]: 'responses',
    [`${provider}.requires_openai_auth`]: isSignedIn,
    [`${provider}.request_max_retries`]: 0,
    [`${provider}.stream_max_retries`]: 0,
    [`${provider}.stream_idle_timeout_ms`]: Math.ceil(call.timeoutMs),
    [`${provider}.env_http_headers.${SECRET_HEADER}`]: 'ANDON_SECRET',
    [`${toolbox}.url`]: server.url,
    [`${toolbox}.bearer_token_env_var`]: 'ANDON_SECRET',
    [`${toolbox}.required`]: true,
    [`${toolbox}.default_tools_approval_mode`]: 'approve',
    [`${toolbox}.tool_timeout_sec`]: Math.ceil(call.timeoutMs / 1000),
    ...{ model_instructions_file: briefFile, model_catalog_json: catalogFile, model_reasoning_effort: call.effort },
    ...{ approval_policy: 'never', web_search: 'disabled', project_doc_max_bytes: 0 },
    ...{ include_environment_context: false, include_permissions_instructions: false },
    ...{ 'skills.include_instructions': false, 'skills.bundled.enabled': false },
    ...{ 'analytics.enabled': false, check_for_update_on_startup: false },
  };
  const args = [
    ...['exec', '--json', '--ephemeral', '--ignore-user-config', '--ignore-rules', '--skip-git-repo-check'],
    ...['--sandbox', 'read-only', `--model=${call.model}`],
    ...FEATURES_OFF.filter((name) => features.has(name)).flatMap((name) => ['--disable', name]),
    ...Object.entries(settings).flatMap(([key, value]) =>
      value === undefined ? [] : ['-c', `${key}=${JSON.stringify(value)}`],
    ),
    '-',
  ];
  const env = { ...(isSignedIn ? environmentForCodex(launch.env) : privateHome), ANDON_SECRET: server.secret };
  return { program, args, folder, cwd, env, stdin: `Your task:\n\n${call.prompt}` };
}
