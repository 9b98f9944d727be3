import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { prose, user } from './replies';

/** Whether `signature` is the hex HMAC-SHA-256 of the bytes. Without a secret nothing is. */
export function isSigned(secret: string | undefined, bytes: Uint8Array, signature: string | undefined): boolean {
  if (!secret?.trim() || !signature || !/^[0-9a-f]{64}$/.test(signature)) return false;
  return timingSafeEqual(createHmac('sha256', secret.trim()).update(bytes).digest(), Buffer.from(signature, 'hex'));
}

/** Where to look. Deliveries come late, twice and out of order, so the facts are always read from the API. */
export interface Hint {
  repository: string;
  number?: number;
  commit?: string;
}

const lenient = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const numbered = lenient(z.object({ number: z.int32().positive() }));
const checked = lenient(z.object({ head_sha: z.string() }));

const payloadSchema = z.object({
  repository: z.object({ full_name: z.string() }),
  issue: numbered,
  pull_request: numbered,
  check_run: checked,
  check_suite: checked,
  sha: lenient(z.string()),
});

/** GitHub and Gitea name these fields alike. Undefined for a delivery that concerns no issue, pull request or check. */
export function hintOf(payload: unknown): Hint | undefined {
  const { data } = payloadSchema.safeParse(payload);
  const number = (data?.issue ?? data?.pull_request)?.number;
  const commit = (data?.check_run ?? data?.check_suite)?.head_sha ?? data?.sha;
  if (!data) return undefined;
  if (number) return { repository: data.repository.full_name, number };
  return commit && /^[0-9a-f]{40,64}$/.test(commit) ? { repository: data.repository.full_name, commit } : undefined;
}

/** An issue's text as it stood when someone labelled it, commented on it or edited it. */
export interface Sighting {
  login: string;
  /** Of an edit, only the part that was edited. */
  seen: { title?: string; body?: string };
  labels: string[];
  /** Set for a new comment. */
  comment?: string;
  isEdit: boolean;
}

const sightingSchema = z.object({
  action: z.enum(['labeled', 'label_updated', 'created', 'edited']),
  sender: z.object({ login: z.string() }),
  issue: z.object({
    title: z.string(),
    body: prose,
    user,
    labels: z.array(z.object({ name: z.string() })).nullish(),
    pull_request: z.null().optional(),
  }),
  comment: z.object({ body: prose }).nullish(),
  changes: z.object({ title: z.unknown().optional(), body: z.unknown().optional() }).nullish(),
});

/** The one fact that only a delivery holds. Undefined for what an issue's own author does, which vouches for nothing. */
export function sightingOf(payload: unknown): Sighting | undefined {
  const { data } = sightingSchema.safeParse(payload);
  if (!data || data.sender.login === data.issue.user.login) return undefined;
  const { action, sender, issue, comment, changes } = data;
  const isEdit = action === 'edited';
  if (isEdit && comment) return undefined;
  return {
    login: sender.login,
    seen: {
      title: !isEdit || changes?.title ? issue.title : undefined,
      body: !isEdit || changes?.body ? issue.body : undefined,
    },
    labels: issue.labels?.map(({ name }) => name) ?? [],
    comment: comment?.body,
    isEdit,
  };
}

const openingSchema = z.object({ action: z.literal('opened'), issue: z.object({ number: z.int(), body: prose }) });

export const openedIssueOf = (payload: unknown): { number: number; body: string } | undefined =>
  openingSchema.safeParse(payload).data?.issue;
