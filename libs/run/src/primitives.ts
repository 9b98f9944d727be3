import { z } from 'zod';

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);
export const commitSchema = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);
export const runIdSchema = z.string().regex(/^run-[0-9a-z]{10}$/);

export const stepServiceSchema = z.enum(['triage', 'planner', 'coder', 'verifier', 'reviewer', 'gate', 'delivery']);
export type StepService = z.infer<typeof stepServiceSchema>;
/** They run no steps, and work for the API or on their own schedule. */
export const SUPPORT_SERVICES = ['intake', 'scorer', 'signer'] as const;
export type SupportService = (typeof SUPPORT_SERVICES)[number];
export const SERVICES = ['engine', 'api', ...SUPPORT_SERVICES, ...stepServiceSchema.options] as const;
export type ServiceName = (typeof SERVICES)[number];
export const isStepService = (name: string): name is StepService => stepServiceSchema.safeParse(name).success;

export const statusSchema = z.enum([
  'queued',
  'running',
  'paused',
  'needs_human',
  'ready',
  'delivered',
  'failed',
  'cancelled',
]);
export type Status = z.infer<typeof statusSchema>;

export const usageSchema = z.object({
  inputTokens: z.int().nonnegative(),
  outputTokens: z.int().nonnegative(),
  cacheReadTokens: z.int().nonnegative(),
  cacheWriteTokens: z.int().nonnegative(),
  costMicroUsd: z.int().nonnegative(),
  /** True when a price, or the size of a call, had to be assumed. */
  estimated: z.boolean(),
});
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  costMicroUsd: 0,
  estimated: false,
};

/** A branch or tag, by git's rules. */
const refNameSchema = z.string().regex(/^(?![./])(?![\s\S]*(\.\.|\/[./]|@\{|\.lock(\/|$)|[./]$))[^\p{Cc} ~^:?*[\\]+$/u);
const refSchema = z.object({ name: refNameSchema, commit: commitSchema });

/** The names that git knows in the sandbox. Their commits are in the base's history. */
const refsSchema = z.object({
  /** The branch that stands at the base commit, whatever `branches` says of it. */
  base: refNameSchema,
  default: refNameSchema,
  branches: z.array(refSchema).max(20),
  /** Only an annotated tag has a time. */
  tags: z.array(refSchema.extend({ taggedAtSeconds: z.int().nonnegative().optional() })).max(100),
});
export type Refs = z.infer<typeof refsSchema>;

/** Where a run starts from. The bundles are artifacts that, applied in order, give the base commit. */
export const sourceSchema = z.object({
  /** A folder or a URL without credentials, for people to read. */
  location: z.string().min(1),
  /** The same for every run on one repository. It names caches. */
  key: hashSchema,
  baseCommit: commitSchema,
  bundles: z.array(hashSchema).min(1),
  /** The parents of the run's commits, when it adds to a pushed branch. Otherwise the base is their only parent. */
  parents: z.array(commitSchema).min(1).optional(),
  refs: refsSchema.optional(),
});
export type Source = z.infer<typeof sourceSchema>;

/** A commit that descends from the base. Its bundle needs nothing but the base. */
export const changeSchema = z.object({ commit: commitSchema, tree: commitSchema, bundle: hashSchema });
export type Change = z.infer<typeof changeSchema>;

/** Content-addressed storage. A hash is the SHA-256 of the content, in hex. */
export interface Artifacts {
  put(content: Uint8Array | AsyncIterable<Uint8Array>): Promise<string>;
  /** Throws when the artifact is missing or does not match its hash. */
  read(hash: string): AsyncIterable<Uint8Array>;
}

/** A running step's request for a larger allowance. Both amounts are totals of this try. */
export const allowanceRequestSchema = z.object({
  /** One more than that of the last request which changed the lease. */
  ordinal: z.int().positive(),
  spentMicroUsd: z.int().nonnegative(),
  neededMicroUsd: z.int().nonnegative(),
  /** The worker spends nothing until it has the answer. */
  canWait: z.boolean(),
});
export type AllowanceRequest = z.infer<typeof allowanceRequestSchema>;
