import { z } from 'zod';
import type { ForgeEvent, IssueSnapshot } from '../adapter';
import { optionalText, user } from './replies';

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

const openingSchema = z.object({ action: z.literal('opened'), issue: z.object({ body: optionalText }) });

const snapshotSchema = z.object({
  action: z.enum(['labeled', 'label_updated', 'created', 'edited']),
  sender: z.object({ login: z.string() }),
  issue: z.object({
    title: z.string(),
    body: optionalText,
    user,
    labels: z.array(z.object({ name: z.string() })).nullish(),
    pull_request: z.null().optional(),
  }),
  comment: z.object({ body: optionalText }).nullish(),
  changes: z.object({ title: z.unknown().optional(), body: z.unknown().optional() }).nullish(),
});

/** GitHub and Gitea name these fields alike. */
export function eventOf(payload: unknown): ForgeEvent | undefined {
  const { data } = payloadSchema.safeParse(payload);
  if (!data) return undefined;
  const repository = data.repository.full_name;
  const number = (data.issue ?? data.pull_request)?.number;
  const openedWith = openingSchema.safeParse(payload).data?.issue.body;
  if (number) return { repository, number, snapshot: snapshotOf(payload), openedWith };
  const commit = (data.check_run ?? data.check_suite)?.head_sha ?? data.sha;
  return commit && /^[0-9a-f]{40,64}$/.test(commit) ? { repository, commit } : undefined;
}

function snapshotOf(payload: unknown): IssueSnapshot | undefined {
  const { data } = snapshotSchema.safeParse(payload);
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
