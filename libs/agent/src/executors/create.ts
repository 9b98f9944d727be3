import type { Executors } from '@andon/settings';
import type { Executor } from '../executor';

type Factory = (env: NodeJS.ProcessEnv, name: string, executors: Executors) => Executor;

// Loaded on first use, so that a service starts quickly and holds only the SDK that it needs.
async function factoryOf(name: string): Promise<Factory> {
  if (name === 'anthropic') return (await import('./anthropic/executor')).createAnthropicExecutor;
  if (name === 'claude') return (await import('./claude/executor')).createClaudeExecutor;
  if (name === 'codex') return (await import('./codex/executor')).createCodexExecutor;
  return (await import('./command/executor')).createCommandExecutor;
}

/** The executor reads its credentials and finds its program in `env`, never in the process's own environment. */
export const createExecutor = (name: string, env: NodeJS.ProcessEnv, executors: Executors = {}): Executor => ({
  name,
  run: async (call) => (await factoryOf(name))(env, name, executors).run(call),
});
