import { z } from 'zod';

export const fleetSettings = {
  cache: z
    .strictObject({
      maxMb: z
        .int()
        .positive()
        .default(20_480)
        .describe('Most that clones, checkouts and dependencies keep on one host. What is in use is never removed.'),
    })
    .prefault({}),
};
