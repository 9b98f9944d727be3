import { z } from 'zod';
import {
  noticeSchema,
  observationSchema,
  originSchema,
  pullRequestSchema,
  repairSchema,
  targetSchema,
} from './forge-facts';
import { reasonSchema } from './reason';
import { fixedWorkflowSchema, runSettingsSchema } from './run-settings';
import {
  guardRecordSchema,
  mergeSchema,
  recordedChangeSchema,
  releaseCauseSchema,
  stepResultSchema,
  stepTraceSchema,
} from './step-result';
import {
  allowanceRequestSchema,
  commitSchema,
  hashSchema,
  runIdSchema,
  sourceSchema,
  stepServiceSchema,
} from './primitives';

export const EVENT_VERSION = 1;

/** How much that no reader could see was taken out of a person's text. */
export const hiddenTextSchema = z.object({ comments: z.int(), characters: z.int() });
export type HiddenText = z.infer<typeof hiddenTextSchema>;

/** The digest of a caller and the key under which they may repeat their request. */
export const requestKeySchema = hashSchema.optional();

export const runRequestSchema = z.object({
  id: runIdSchema,
  ticket: hashSchema,
  ref: z.string().nullable(),
  project: z.string().nullable(),
  source: sourceSchema,
  branch: z.string(),
  workflow: fixedWorkflowSchema,
  settings: runSettingsSchema,
  /** The change that a workflow with `startsFrom: change` begins with. */
  given: recordedChangeSchema.optional(),
  target: targetSchema.optional(),
  origin: originSchema.optional(),
  /** Runs with the same key serve one ticket, one at a time. `trigger` names what started this one. */
  ticketKey: z.string().optional(),
  trigger: z.string().optional(),
  repair: repairSchema.optional(),
  /** A measurement, which is never delivered and counts in no statistics. */
  evaluation: z.boolean().optional(),
  /** The ticket is one that Andon filed about itself. */
  aboutFault: z.boolean().optional(),
  requestKey: requestKeySchema,
});
export type RunRequest = z.infer<typeof runRequestSchema>;

const step = z.int().positive();
const visit = { step, node: z.string(), attempt: z.int().positive() };

export const EVENT_DATA_SCHEMAS = {
  'run.requested': runRequestSchema,
  'step.requested': z.object({
    ...visit,
    service: stepServiceSchema,
    /** Where the run goes after `prepare`, or resumes after an escalation. */
    then: z.string().optional(),
    /** Set when the gate service is asked to hand the run to a person. */
    escalation: reasonSchema.optional(),
    /** The node at which these reviews begin, unless it is this one. */
    beside: z.string().optional(),
  }),
  'step.skipped': z.object({ ...visit, service: stepServiceSchema, when: z.string(), commit: commitSchema.optional() }),
  'step.started': z.object({
    step,
    token: z.int(),
    worker: z.string(),
    allowanceMicroUsd: z.int(),
    /** What the run and the day had left. */
    ceilingMicroUsd: z.int().optional(),
  }),
  'allowance.changed': allowanceRequestSchema.omit({ canWait: true }).extend({
    step,
    allowanceMicroUsd: z.int(),
    /** Other steps hold the money that it needs. */
    waiting: z.boolean(),
  }),
  'step.released': stepTraceSchema.extend({ step, cause: releaseCauseSchema, detail: hashSchema.optional() }),
  'step.finished': stepResultSchema.extend({ step }),
  'guard.passed': guardRecordSchema.extend({ step: step.optional() }),
  'guard.refused': guardRecordSchema.extend({ step: step.optional() }),
  'retry.taken': z.object({ node: z.string() }),
  'run.paused': z.object({
    until: z.string(),
    byProvider: z.boolean(),
    /** The step that met the limit. */
    step: step.optional(),
  }),
  'run.resumed': z.object({}),
  'run.escalated': z.object({ reason: reasonSchema, resumeAt: z.string() }),
  'run.answered': z.object({ text: hashSchema, allowed: hashSchema.optional(), requestKey: requestKeySchema }),
  'text.cleaned': hiddenTextSchema.extend({ of: z.enum(['ticket', 'answer']) }),
  'paths.exempted': z.object({ globs: z.array(z.string()) }),
  'run.amended': z.object({ settings: runSettingsSchema, target: targetSchema.optional() }),
  'run.retried': z.object({ requestKey: requestKeySchema }),
  'run.readied': z.object({ commit: commitSchema }),
  'run.delivered': z.object({ commit: commitSchema, pullRequest: pullRequestSchema }),
  'base.merged': mergeSchema,
  'pull_request.observed': observationSchema,
  'notice.posted': noticeSchema,
  'run.failed': z.object({ message: z.string() }),
  'run.cancelled': z.object({}),
};

export type EventType = keyof typeof EVENT_DATA_SCHEMAS;
export type EventData<Type extends EventType> = z.infer<(typeof EVENT_DATA_SCHEMAS)[Type]>;
export type RunEvent = { [Type in EventType]: { type: Type; at: string; data: EventData<Type> } }[EventType];
export const EVENT_TYPES = Object.keys(EVENT_DATA_SCHEMAS) as EventType[];

/** Throws on an event that this version cannot read, because a fold that skipped it would be wrong. */
export function readEvent(stored: { type: string; version: number; at: string; data: unknown }): RunEvent {
  const type = EVENT_TYPES.find((known) => known === stored.type);
  if (!type || stored.version !== EVENT_VERSION) {
    throw new Error(`The log holds ${stored.type} version ${stored.version}, which needs a newer Andon.`);
  }
  return { type, at: stored.at, data: EVENT_DATA_SCHEMAS[type].parse(stored.data) } as RunEvent;
}
