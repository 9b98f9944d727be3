import { executorNameSchema } from '@andon/settings';
import { z } from 'zod';
import { roleSchema, toolNameSchema } from './roles';

export { bodyOf, bodyProblems, parseFrontMatter, type MarkdownFile } from './front-matter';
export { misspeltTier, modelNamed } from './model-names';

export const effortSchema = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);
export type Effort = z.infer<typeof effortSchema>;

const text = z.string().min(1);
const unused = z.unknown().optional();

export const harnessSchema = z.strictObject({
  type: text.optional(),
  model: text.optional(),
  reasoningLevel: text.optional(),
  auth: unused,
});

/** Keys of Warp's agents that have no effect here. They are accepted, so that one file serves both. */
const WARP_ONLY_KEYS = {
  runner: unused,
  environmentId: unused,
  secrets: unused,
  mcpServers: unused,
  workerHost: unused,
  spawnableBy: unused,
  networkPolicy: unused,
  idleTimeoutMinutes: unused,
};

/** The front matter of an agent's file. */
export const agentHeaderSchema = z.strictObject({
  description: z.string().default(''),
  agentType: z.enum([...roleSchema.options, 'MAIN']).default('CUSTOM'),
  model: text.optional(),
  effort: effortSchema.optional(),
  tools: z.array(toolNameSchema).optional(),
  executor: executorNameSchema.optional().describe("In place of the run's. A run is refused if it is not available."),
  harness: harnessSchema.optional().describe("Warp's way to name an executor, taken where it is available."),
  extends: text.optional().describe('A built-in agent whose brief follows this one.'),
  ...WARP_ONLY_KEYS,
});

export interface AgentDefinition {
  name: string;
  description: string;
  agentType: z.infer<typeof roleSchema>;
  /** A tier, or a model's full name. */
  model: string;
  effort?: Effort;
  tools?: z.infer<typeof toolNameSchema>[];
  executor?: string;
  /** From `harness`: an executor to use if it is there, and the model to ask it for. */
  prefers?: { executor: string; model: string };
  extends?: string;
  brief: string;
}
