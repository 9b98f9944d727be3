import { z } from 'zod';
import { hashSchema, runIdSchema } from './primitives';

export const forgeRepositorySchema = z.object({
  /** The name of its adapter. */
  forge: z.string(),
  apiUrl: z.string(),
  /** Such as `acme/shop`. */
  name: z.string(),
});
export type ForgeRepository = z.infer<typeof forgeRepositorySchema>;

/** Forges compare names without regard to case. */
export const keyOfRepository = ({ apiUrl, name }: ForgeRepository): string => `${apiUrl}/${name}`.toLowerCase();

/** Where a run delivers. A run without one ends as ready. */
export const targetSchema = forgeRepositorySchema.extend({
  url: z.string(),
  /** What `--base` named. The default branch serves when the remote has no such branch. */
  baseBranch: z.string().optional(),
  publicUrl: z.string().optional(),
});
export type Target = z.infer<typeof targetSchema>;

/** Where the ticket came from, which is where its questions go. A pull request counts as an issue. */
export const originSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('issue'), repository: forgeRepositorySchema, number: z.int() }),
  z.object({ kind: z.literal('slack'), apiUrl: z.string(), channel: z.string(), thread: z.string() }),
  z.object({ kind: z.literal('schedule'), name: z.string(), files: z.int() }),
]);
export type Origin = z.infer<typeof originSchema>;

export const pullRequestSchema = z.object({ number: z.int(), url: z.string() });
export type PullRequest = z.infer<typeof pullRequestSchema>;

export const repairSchema = z.object({
  /** The run that opened the pull request. */
  of: runIdSchema,
  ordinal: z.int().positive(),
  pullRequest: pullRequestSchema,
  /** The issue that merging it closes. */
  closes: z.int().optional(),
  /** The artifact with the points, as a `pointsSchema` document. */
  brief: hashSchema,
  /** One for each point, so that no later repair takes it up again. */
  pointKeys: z.array(z.string()),
  /** What the runs before it established: their plans, the files that those explain, and people's consents. */
  plans: z.array(hashSchema),
  explained: z.array(z.string()),
  consents: z.array(hashSchema),
});
export type Repair = z.infer<typeof repairSchema>;

/** What a repair has to answer. */
export const pointsSchema = z.array(
  z.object({ key: z.string(), source: z.string(), url: z.string().optional(), text: z.string() }),
);
export type Point = z.infer<typeof pointsSchema>[number];

/** What people did with a pull request. `key` is the same however often one fact is seen. */
export const observationSchema = z.object({
  kind: z.enum(['approved', 'changes_requested', 'merged', 'closed', 'reopened']),
  key: z.string(),
  by: z.string().nullable(),
  happenedAt: z.string(),
});
export type Observation = z.infer<typeof observationSchema>;

/** A message about the halt at the event numbered `halt`: to the ticket's origin, or as a ticket about Andon. */
export const noticeSchema = z.object({ to: z.enum(['origin', 'faults']), halt: z.int(), id: z.string() });
export type Notice = z.infer<typeof noticeSchema>;
