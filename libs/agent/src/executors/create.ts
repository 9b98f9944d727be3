import type { Executors } from '@andon/settings';
import type { Executor } from '../executor';
import { cannotEnforce, findExecutor, noSuchExecutor } from './lookup';

/** The executor reads its credentials and finds its program in `env`, never in the process's own environment. */
export const createExecutor = (name: string, env: NodeJS.ProcessEnv, executors: Executors = {}): Executor => ({
  async run(call) {
    // Loaded on first use, so that a service starts quickly and holds only the SDK that it needs.
    const found = findExecutor(name, executors);
    const [{ CallTracker }, loaded] = [await import('../call-tracker'), await found?.adapter.load()];
    const tools = call.toolbox.definitions.map((tool) => tool.name);
    const refusal = cannotEnforce(name, executors, call.role, tools);
    return CallTracker.perform(call, async (tracker) =>
      found && loaded && !refusal
        ? loaded.run(tracker, { ...found, env })
        : { kind: 'unavailable', message: refusal ?? noSuchExecutor(name, executors) },
    );
  },
});
