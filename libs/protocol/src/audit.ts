import { hashSchema, runIdSchema } from '@andon/run';
import { z } from 'zod';
import { eventViewSchema } from './events';

const name = z.string().regex(/^[^\p{Cc}]{1,300}$/u, 'must be one line of at most 300 characters');
const instant = z.iso.datetime({ offset: true, error: 'must be a time such as 2027-01-31T09:00:00Z' });
const count = z.coerce.number().int().positive();

export const auditFilterSchema = z.strictObject({
  run: runIdSchema.optional(),
  project: name.optional(),
  actor: name.optional(),
  type: z
    .string()
    .regex(/^[a-z_]+\.([a-z_]+|\*)$/, 'must be a type such as run.readied, or a family such as run.*')
    .optional(),
  commit: z
    .string()
    .regex(/^[0-9a-fA-F]{7,64}$/, 'must be a commit id, or at least its first 7 digits')
    .optional()
    .describe('The events of every run that started from this commit, made it or judged it.'),
  since: instant.optional().describe('At or after this time.'),
  until: instant.optional().describe('Before this time.'),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

export const auditPageQuerySchema = auditFilterSchema.extend({
  cursor: count.optional().describe("The previous page's `next`."),
  limit: count.max(1000).default(100),
});

export const auditPageSchema = z.object({
  /** Newest first. */
  events: z.array(eventViewSchema),
  /** Pass it as `cursor` for older events. Null on the last page. */
  next: z.string().nullable(),
});
export type AuditPage = z.infer<typeof auditPageSchema>;

export const auditDownloadQuerySchema = auditFilterSchema.extend({
  format: z.enum(['jsonl', 'csv']).default('jsonl'),
  last: count.optional().describe('Only this many of the newest matches.'),
});

export const auditKeySchema = z.object({ keyId: hashSchema, publicKey: z.string().describe('Ed25519, as PEM.') });
export type AuditKey = z.infer<typeof auditKeySchema>;

export const auditStatusSchema = z.object({
  keyId: hashSchema,
  /** 1, plus one for each time that an admin had the log signed anew. */
  epoch: z.int(),
  signedEvents: z.int(),
  signedAt: z.string().nullable(),
  /** Why nothing more is signed. Show it as an alarm. */
  contradiction: z.string().nullable(),
});
export type AuditStatus = z.infer<typeof auditStatusSchema>;

/** The body of a purge and of a restart of signing. The reason goes into the log, and can never be purged. */
export const auditReasonSchema = z.strictObject({
  reason: z.string().trim().min(1, 'Say why, in a few words.').max(500),
});

export const runArtifactSchema = z.object({
  hash: hashSchema,
  /** The field that names it, such as `ticket`, `log`, `report`, `diff` or `bundle`. */
  kind: z.string(),
  /** The first event that names it. */
  seq: z.int(),
  node: z.string().nullable(),
  sizeBytes: z.int(),
  purgedAt: z.string().nullable(),
});
export type RunArtifact = z.infer<typeof runArtifactSchema>;

export const purgeViewSchema = z.object({
  hash: hashSchema,
  purgedAt: z.string(),
  alreadyPurged: z.boolean(),
  /** Parts of up to 1 MiB that stay, because another artifact holds the same bytes. */
  sharedChunks: z.int(),
});
export type PurgeView = z.infer<typeof purgeViewSchema>;

export const sqlReaderSchema = z.object({ role: z.string(), url: z.string(), views: z.array(z.string()) });
export type SqlReader = z.infer<typeof sqlReaderSchema>;
