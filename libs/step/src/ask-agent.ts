import { Annotations, createExecutor, createToolbox } from '@andon/agent';
import type { AgentCall, AgentResult, Toolbox, ToolboxOptions } from '@andon/agent';
import { isHidden } from '@andon/guards';
import type { ReasonCode } from '@andon/run';
import type { Secrets } from '@andon/secrets';
import type { Executors } from '@andon/settings';
import type { ToolName } from '@andon/workflow';

export interface AgentRequest<Answer> extends Omit<AgentCall<Answer>, 'system' | 'toolbox' | 'workspace'> {
  executor: string;
  executors?: Executors;
  /** Where the executor finds its program and its credentials. */
  env: NodeJS.ProcessEnv;
  /** Gets the tools that the agent really holds. */
  system: (tools: readonly ToolName[]) => string;
  /** What the agent may use, and the secrets to keep from it. Only a scorer goes without. */
  access?: Pick<ToolboxOptions, 'workspace' | 'tools' | 'productTools' | 'checks' | 'refuseWrite'> & {
    secrets: Secrets;
  };
}

/** The stop code for each way in which an agent can fail. A rate limit is no failure. */
export const FAULT_CODES = {
  failed: 'agent_failed',
  timed_out: 'agent_failed',
  unavailable: 'executor_unavailable',
  wrong_model: 'wrong_model',
  login_expired: 'login_expired',
  over_budget: 'cost_budget',
} as const satisfies Record<string, ReasonCode>;

const noTools = (): Toolbox => ({
  definitions: [],
  calls: [],
  call: () => Promise.resolve({ content: 'A scorer has no tools.', isError: true }),
});

/** Asks one agent one question. It knows nothing of runs, the bus or the database, and stores nothing. */
export async function askAgent<Answer>(
  request: AgentRequest<Answer>,
): Promise<AgentResult<Answer> & { toolbox: Toolbox }> {
  const { executor, executors, env, access, ...call } = request;
  const annotations = access && new Annotations(access.secrets);
  const toolbox = access ? createToolbox({ ...access, annotations, hidden: isHidden, signal: call.signal }) : noTools();
  const system = call.system(toolbox.definitions.map(({ name }) => name));
  const result = await createExecutor(executor, env, executors).run({
    ...call,
    system: access?.secrets.clearKnown(system) ?? system,
    prompt: annotations?.clearPrompt(call.prompt) ?? call.prompt,
    toolbox,
    workspace: access?.workspace,
  });
  return { ...result, toolbox };
}
