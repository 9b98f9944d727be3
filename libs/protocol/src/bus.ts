import {
  hashSchema,
  hiddenTextSchema,
  runIdSchema,
  runRequestSchema,
  runSettingsSchema,
  stepEndingSchema,
  usageSchema,
  type Refusal,
  type Run,
  type ServiceName,
  type StepService,
} from '@andon/run';
import { z } from 'zod';

export const subjects = {
  work: (service: StepService | '*'): string => `andon.work.${service}`,
  claims: (service: StepService | '*'): string => `andon.claims.${service}`,
  heartbeats: (service: ServiceName | '*'): string => `andon.heartbeats.${service}`,
  results: (service: StepService | '*'): string => `andon.results.${service}`,
  event: (runId: string, type: string): string => `andon.events.${runId}.${type}`,
  commands: 'andon.commands',
  records: 'andon.records',
  notices: 'andon.notices',
  credentials: (service: StepService | '*'): string => `andon.credentials.${service}`,
};

export const HEARTBEAT_MS = 2000;
export const LEASE_MS = 10_000;

/** Only a pointer: the claim decides who runs the step, so a lost or repeated message does no harm. */
export const workSchema = z.object({ runId: runIdSchema, step: z.int() });
export type Work = z.infer<typeof workSchema>;

export const claimSchema = workSchema.extend({ worker: z.string() });
export type ClaimMessage = z.infer<typeof claimSchema>;
export type ClaimReply = { run: Run } | { refusal: Refusal };

const progressSchema = z.object({
  activity: z.string().max(300),
  spend: z.object({ usage: usageSchema, largestCallMicroUsd: z.int().nonnegative() }).optional(),
});
export type Progress = z.infer<typeof progressSchema>;

export const heartbeatSchema = z.object({
  worker: z.string(),
  leaving: z.boolean().default(false),
  steps: z.array(progressSchema.extend({ runId: runIdSchema, token: z.int() })),
});
export type Heartbeat = z.input<typeof heartbeatSchema>;

export interface HeartbeatReply {
  /** Steps whose lease is gone. The worker must stop them. */
  revoked: { runId: string; token: number }[];
}

export const resultSchema = z.object({ runId: runIdSchema, token: z.int(), ending: stepEndingSchema });
export type ResultMessage = z.infer<typeof resultSchema>;

export const personCommandSchema = z.object({
  runId: runIdSchema,
  actor: z.string(),
  command: z.discriminatedUnion('type', [
    z.object({ type: z.literal('request'), request: runRequestSchema, removed: hiddenTextSchema }),
    z.object({ type: z.literal('answer'), text: hashSchema, allow: z.boolean(), removed: hiddenTextSchema }),
    z.object({ type: z.literal('retry'), settings: runSettingsSchema }),
    z.object({ type: z.literal('cancel') }),
  ]),
});
export type PersonCommand = z.infer<typeof personCommandSchema>;

export interface CommandReply {
  refusal?: Refusal;
}

/** An event outside any run, such as a sign-in. The engine appends it to the stream as it is. */
export const recordSchema = z.object({
  stream: z.string().regex(/^(?!run-)[a-z][a-z0-9-]*$/),
  type: z.string().regex(/^[a-z_]+\.[a-z_]+$/),
  actor: z.string(),
  data: z.record(z.string(), z.unknown()),
});
export type RecordMessage = z.infer<typeof recordSchema>;
