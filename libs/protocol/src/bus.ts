import {
  allowanceRequestSchema,
  hashSchema,
  outsideCommandSchema,
  runIdSchema,
  stepEndingSchema,
  usageSchema,
  type Lease,
  type Refusal,
  type Run,
  type ServiceName,
  type StepService,
  type SupportService,
} from '@andon/run';
import { z } from 'zod';

export const subjects = {
  work: (service: StepService | '*'): string => `andon.work.${service}`,
  claims: (service: StepService | '*'): string => `andon.claims.${service}`,
  heartbeats: (service: ServiceName | '*'): string => `andon.heartbeats.${service}`,
  results: (service: StepService | '*'): string => `andon.results.${service}`,
  poison: (service: StepService | '*'): string => `andon.poison.${service}`,
  event: (runId: string, type: string): string => `andon.events.${runId}.${type}`,
  /** A watcher's call to JetStream's API, which an engine looks at first. */
  watchers: (api: string): string => `andon.watchers.${api}`,
  commands: 'andon.commands',
  records: 'andon.records',
  notices: 'andon.notices',
  checkpoints: 'andon.checkpoints',
  /** What the API asks of a service that has no HTTP port. */
  request: (service: SupportService | '*', name: string): string => `andon.requests.${service}.${name}`,
  credentials: (service: ServiceName | '*'): string => `andon.credentials.${service}`,
};

/** Where a service's replies arrive. No other NATS user may listen there. */
export const inboxOf = (service: string): string => `_INBOX_${service}`;

export const HEARTBEAT_MS = 2000;
export const LEASE_MS = 10_000;
/** How long a worker waits for the answer to a claim or a result. An engine that is frozen gives none. */
export const ENGINE_TIMEOUT_MS = 4000;
/** How long an engine holds its answer to a result, in case it gets a next step for that slot. */
export const STANDBY_MS = 100;

const workerSchema = z.string().regex(/^\P{C}{1,400}$/u);

/**
 * A pointer stands for one waiting step of a service, and names the step for which it was sent. The claim decides which
 * step the worker gets, so that projects take turns and a lost or repeated message does no harm.
 */
export const workSchema = z.object({ runId: runIdSchema, step: z.int() });
export type Work = z.infer<typeof workSchema>;

export const claimSchema = workSchema.extend({ worker: workerSchema });
export type ClaimMessage = z.infer<typeof claimSchema>;
export type ClaimReply = { run: Run } | { refusal: Refusal };

const progressSchema = z.object({
  activity: z.string().max(300),
  spend: z.object({ usage: usageSchema, largestCallMicroUsd: z.int().nonnegative() }).optional(),
});
export type Progress = z.infer<typeof progressSchema>;

export const heartbeatSchema = z.object({
  worker: workerSchema,
  /** Counts up, so that a beat that arrives late changes nothing. */
  beat: z.int().optional(),
  leaving: z.boolean().default(false),
  steps: z.array(progressSchema.extend({ runId: runIdSchema, token: z.int() })),
});
export type Heartbeat = z.input<typeof heartbeatSchema>;

export interface HeartbeatReply {
  /** Steps whose lease is gone. The worker must stop them. */
  revoked: { runId: string; token: number }[];
  /** Leases in the worker's name that it did not list, as when the answer to its claim was lost. */
  unlisted: { runId: string; token: number }[];
}

export const leaseSchema = z.object({ runId: runIdSchema, token: z.int() });

/** Sent on the subject of claims, by a worker whose step needs more money than it holds. */
export const reservationSchema = leaseSchema.extend({ request: allowanceRequestSchema });
export type ReservationMessage = z.infer<typeof reservationSchema>;
export type ReservationReply = { lease: Lease } | { refusal: Refusal };

export const resultSchema = leaseSchema.extend({
  ending: stepEndingSchema,
  /** The worker's name, if it would take another step in the slot that this one leaves. */
  standby: workerSchema.optional(),
});
export type ResultMessage = z.infer<typeof resultSchema>;

export const commandMessageSchema = z.object({ runId: runIdSchema, actor: z.string(), command: outsideCommandSchema });
export type CommandMessage = z.infer<typeof commandMessageSchema>;

export interface CommandReply {
  refusal?: Refusal;
}

export interface ResultReply extends CommandReply {
  /** A run whose open step is leased to the worker that stood by. */
  next?: Run;
}

/** An event outside any run, such as a sign-in. The engine appends it to the stream as it is. */
export const recordSchema = z.object({
  stream: z.string().regex(/^(?!run-)[a-z][a-z0-9-]*$/),
  type: z.string().regex(/^[a-z_]+\.[a-z_]+$/),
  actor: z.string(),
  data: z.record(z.string(), z.unknown()),
});
export type RecordMessage = z.infer<typeof recordSchema>;

/** What is recorded of a message that could not be read. Its content is not, since it may hold a secret. */
export const poisonSchema = z.object({ bytes: z.int().nonnegative(), sha256: hashSchema });
export type Poison = z.infer<typeof poisonSchema>;
