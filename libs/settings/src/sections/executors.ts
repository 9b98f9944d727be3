import { z } from 'zod';

export const executorSettings = {
  executor: z.enum(['auto', 'anthropic', 'claude']).default('auto').describe('A signed-in CLI, else the API, on auto.'),
};
