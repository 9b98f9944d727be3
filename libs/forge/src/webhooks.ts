import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';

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
