import { z } from 'zod';
import { roleSchema, toolNameSchema } from './roles';

export const effortSchema = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);
export type Effort = z.infer<typeof effortSchema>;

/** The front matter of an agent's file. */
export const agentHeaderSchema = z.strictObject({
  description: z.string().min(1),
  agentType: roleSchema,
  model: z.string().min(1).default('auto-standard'),
  effort: effortSchema.optional(),
  tools: z.array(toolNameSchema).optional(),
});

export type AgentDefinition = z.infer<typeof agentHeaderSchema> & { name: string; brief: string };
export * from './front-matter';
export * from './model-names';
