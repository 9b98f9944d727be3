import { createExecutor, type Executor } from '@andon/agent';
import type { FixedAgent, RunSettings } from '@andon/run';
import type { Texts } from '@andon/store';

export const executorOf = (settings: RunSettings, _agent: FixedAgent, env: NodeJS.ProcessEnv): Executor =>
  createExecutor(settings.executor, env);

export const briefOf = (agent: FixedAgent, texts: Texts): Promise<string> => texts.read(agent.brief);
