import { forgeRepositorySchema } from '@andon/run';
import { z } from 'zod';
import { startRequestSchema } from './runs';

/** A ticket that is only a URL stands for the issue there. */
export const isIssueUrl = (ticket: string): boolean => /^https?:\/\/\S+$/i.test(ticket.trim());

/** A run on a repository that the server clones itself. The ticket may be an issue's URL. */
export const ticketRequestSchema = startRequestSchema
  .pick({
    ticket: true,
    workflow: true,
    project: true,
    ref: true,
    allowProtected: true,
    base: true,
    patch: true,
    overrides: true,
  })
  .extend({
    repository: z.string().max(2000).optional().describe("One of the project's: its URL, OWNER/NAME or NAME."),
  });
export type TicketRequest = z.input<typeof ticketRequestSchema>;

export const projectViewSchema = z.object({
  name: z.string(),
  delivery: z.boolean(),
  label: z.string(),
  mention: z.string(),
  repositories: z.array(
    z.object({
      url: z.string(),
      forge: z.string().nullable(),
      name: z.string().nullable(),
      polledAt: z.string().nullable(),
    }),
  ),
  schedules: z.array(
    z.object({ name: z.string(), cron: z.string(), timezone: z.string(), nextAt: z.string().nullable() }),
  ),
  /** Intake work that failed at its last try, such as a poll with an expired token. */
  problems: z.array(z.string()),
});
export type ProjectView = z.infer<typeof projectViewSchema>;

export const statsQuerySchema = z.object({
  days: z.coerce
    .number()
    .int()
    .min(1)
    .max(3660)
    .optional()
    .describe('Only runs started in this many UTC days, today included.'),
  project: z.string().max(100).optional(),
});

export const statsViewSchema = z.object({
  /** Runs of every kind but evaluations. */
  runs: z.int(),
  opened: z.int(),
  /** Merged by a person. */
  accepted: z.int(),
  closed: z.int(),
  open: z.int(),
  approved: z.int(),
  changesRequested: z.int(),
  repairs: z.int(),
  /** Of every run that was meant for delivery, repairs and runs that opened nothing included. */
  costUsd: z.number(),
  costPerAcceptedUsd: z.number().nullable(),
  medianTimeToMergeMs: z.number().nullable(),
  /** By the day on which the run started. */
  days: z.array(z.object({ day: z.string(), opened: z.int(), accepted: z.int(), costUsd: z.number() })),
});
export type StatsView = z.infer<typeof statsViewSchema>;

const keyed = { repository: forgeRepositorySchema, key: z.string().regex(/^[\w:.-]+$/), body: z.string() };

/** What intake asks delivery to write, as no other service writes to a forge. */
export const noticeMessageSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('comment'), ...keyed, number: z.int() }),
  z.object({ kind: z.literal('issue'), ...keyed, title: z.string() }),
  /** For the ticket source of that name, which knows what the message holds. */
  z.object({ kind: z.literal('message'), source: z.string(), message: z.unknown() }),
]);
export type NoticeMessage = z.infer<typeof noticeMessageSchema>;
export type NoticeReply = { id: string } | { failure: string; retryAfterMs?: number };
