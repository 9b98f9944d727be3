import type { Executor, ExecutorName } from './executor';

// Loaded on first use, so that a service starts quickly and holds only the SDK that it needs.
const FACTORIES: Record<ExecutorName, () => Promise<(env: NodeJS.ProcessEnv) => Executor>> = {
  anthropic: async () => (await import('./anthropic/executor')).createAnthropicExecutor,
  claude: async () => (await import('./claude/executor')).createClaudeExecutor,
};

/** The executor reads its credentials and finds its program in `env`, never in the process's own environment. */
export const createExecutor = (name: ExecutorName, env: NodeJS.ProcessEnv): Executor => ({
  name,
  run: async (call) => (await FACTORIES[name]())(env).run(call),
});
