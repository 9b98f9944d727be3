import { z } from 'zod';
import { roleSchema, toolNameSchema } from './roles';

/** The one built-in target of an edge. */
export const NEEDS_HUMAN = 'needs_human';
/** The id of the implicit step that opens every run. */
export const PREPARE = 'prepare';
/** The step that runs the checks on the base commit. No workflow can use this id. */
export const BASE_CHECKS = 'prepare:checks';

const id = z.string().regex(/^[a-z][a-z0-9_-]{0,39}$/i, 'must be a short name of letters, digits, - and _');

const agentNodeSchema = z.strictObject({
  id,
  kind: z.literal('agent'),
  role: roleSchema.exclude(['FOREMAN']),
  next: id,
  onChangesRequested: id.optional(),
  onNeedsFiles: id.optional(),
  onPlan: id.optional(),
  agent: id.optional(),
  when: z.enum(['ui-changed', 'user-visible']).optional(),
  tools: z.array(toolNameSchema).optional(),
});
const verifyNodeSchema = z.strictObject({ id, kind: z.literal('verify'), onPass: id, onFail: id });
const gateNodeSchema = z.strictObject({
  id,
  kind: z.literal('gate'),
  role: z.literal('FOREMAN'),
  onPass: id,
  onFail: id,
  onNeedsHuman: id,
});
const retryNodeSchema = z.strictObject({
  id,
  kind: z.literal('retry'),
  maxRetries: z.int().min(0).max(100),
  next: id,
  exhausted: id,
});
const deliverNodeSchema = z.strictObject({ id, kind: z.literal('deliver') });

export const nodeSchema = z.discriminatedUnion('kind', [
  agentNodeSchema,
  verifyNodeSchema,
  gateNodeSchema,
  retryNodeSchema,
  deliverNodeSchema,
]);

export const graphSchema = z.strictObject({
  description: z.string().optional(),
  /** The run is given a change, which counts as a write. */
  startsFrom: z.literal('change').optional(),
  start: id,
  nodes: z.array(nodeSchema).min(1).max(100),
});

export type Graph = z.infer<typeof graphSchema>;
export type WorkflowNode = z.infer<typeof nodeSchema>;
export type AgentNode = z.infer<typeof agentNodeSchema>;
export type RetryNode = z.infer<typeof retryNodeSchema>;
