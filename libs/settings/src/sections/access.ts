import { z } from 'zod';

export const accessSettings = {
  publicUrl: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('Where people and forges reach the API and the console.'),
};
