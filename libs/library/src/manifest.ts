import { languageSchema } from '@andon/ecosystems';
import { roleSchema } from '@andon/workflow';
import { z } from 'zod';

const text = z.string().min(1);

/** A library's `library.yaml`. */
export const manifestSchema = z.strictObject({
  name: text.optional(),
  description: z.string().default(''),
  languages: z.array(languageSchema).default([]).describe('It applies where the repository has one of these.'),
  frameworks: z.array(text).default([]).describe('It applies where the repository depends on one of these.'),
  workflow: text.optional().describe('For runs that would otherwise get the standard workflow.'),
  agents: z.partialRecord(roleSchema, text).default({}).describe('By role, the agent of a node that names none.'),
  reviews: z.array(text).max(20).default([]).describe('Reviewers to add before the gate of an installed workflow.'),
});
export type Manifest = z.infer<typeof manifestSchema>;
