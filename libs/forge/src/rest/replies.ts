import { z } from 'zod';
import type { Author, Comment, Issue, Pull } from '../forge';

// The parts of a forge's replies that Andon reads. Any text and any user can be null.

export const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

export const user = z
  .object({ login: z.string().optional(), type: z.string().optional() })
  .nullish()
  .transform((found): Author => ({ login: found?.login ?? null, isBot: found?.type === 'Bot' }));

export const commentFields = z.object({
  id: z.number(),
  node_id: z.string().optional(),
  body: optionalText,
  html_url: z.string(),
  user,
  created_at: z.string(),
});

export function commentOf(found: z.output<typeof commentFields>): Comment {
  const { id, node_id: nodeId, body, html_url: url, created_at: createdAt } = found;
  return { id, nodeId, body, url, createdAt, ...found.user };
}

export const reviewFields = commentFields
  .omit({ created_at: true })
  .extend({ state: z.string(), submitted_at: optionalText });

export const statusFields = z.object({
  id: z.number(),
  context: z.string(),
  description: optionalText,
  target_url: optionalText,
  updated_at: z.string(),
});

export const comment = commentFields.transform(commentOf);

export const issue = z
  .object({
    id: z.number(),
    node_id: z.string().optional(),
    number: z.int(),
    title: z.string(),
    body: optionalText,
    html_url: z.string(),
    state: z.string(),
    user,
    created_at: z.string(),
    updated_at: z.string(),
    labels: z.array(z.union([z.string(), z.object({ name: optionalText }).transform(({ name }) => name)])).nullable(),
    pull_request: z.unknown().optional(),
  })
  .transform((found): Issue & { id: number } => ({
    ...{ id: found.id, number: found.number, title: found.title, body: found.body, url: found.html_url },
    ...{ isOpen: found.state === 'open', isPullRequest: Boolean(found.pull_request), labels: found.labels ?? [] },
    ...{ nodeId: found.node_id, createdAt: found.created_at, updatedAt: found.updated_at },
    ...found.user,
  }));

export const pull = z
  .object({
    id: z.number(),
    number: z.int(),
    html_url: z.string(),
    body: optionalText,
    state: z.string(),
    head: z.object({ sha: z.string(), label: optionalText, repo: z.object({ id: z.number() }).nullable() }),
    base: z.object({ ref: z.string(), repo: z.object({ id: z.number() }) }),
    // List items have no `merged`.
    merged_at: z.string().nullable(),
    closed_at: z.string().nullable(),
    merged_by: user,
    mergeable: z.boolean().nullish(),
  })
  .transform((found): Pull & { id: number; ownBranch: string | null } => ({
    ...{ id: found.id, number: found.number, url: found.html_url, body: found.body },
    ...{ head: found.head.sha, baseBranch: found.base.ref, mergeable: found.mergeable !== false },
    // Anyone can give a fork's branch the name of one of Andon's. A label outlives its branch.
    ownBranch: found.head.repo?.id === found.base.repo.id ? found.head.label.replace(/^[^:]*:/, '') : null,
    state: found.merged_at ? 'merged' : found.state === 'open' ? 'open' : 'closed',
    endedAt: found.merged_at ?? found.closed_at,
    mergedBy: found.merged_by.login,
  }));

export const info = z
  .object({ default_branch: z.string(), private: z.boolean(), clone_url: z.string(), html_url: z.string() })
  .transform((found) => ({
    defaultBranch: found.default_branch,
    isPublic: !found.private,
    cloneUrl: found.clone_url,
    webUrl: found.html_url,
  }));
