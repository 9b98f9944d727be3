import { z } from 'zod';
import { projectReviewSettings } from './reviews';

const text = z.string().min(1);

const projectSchema = z.strictObject({
  repositories: z.array(z.strictObject({ url: text })).min(1),
  delivery: z.literal(false).default(false).describe('Andon pushes nothing, so only false is accepted.'),
  allowProtected: z.array(text).default([]).describe('Globs of protected paths that runs of this project may change.'),
  ...projectReviewSettings,
});

export const forgeSettings = {
  projects: z
    .record(z.string().regex(/^[A-Za-z0-9][\w-]*$/, 'must be a name of letters, digits, - and _'), projectSchema)
    .default({}),
};
