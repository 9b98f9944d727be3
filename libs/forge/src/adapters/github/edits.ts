import type { ForgeRepository } from '@andon/run';
import { z } from 'zod';
import type { Comment, Issue, LastEdit } from '../../forge';
import { ForgeError, unlessForbidden } from '../../forge-error';
import type { RestClient } from '../../rest/client';

const QUERY = 'query($id: ID!) { node(id: $id) { ... on Comment { lastEditedAt editor { __typename login } } } }';

const answerSchema = z.object({
  data: z
    .object({
      node: z
        .object({
          lastEditedAt: z.string().nullable(),
          editor: z.object({ __typename: z.string(), login: z.string() }).nullable(),
        })
        .nullable(),
    })
    .nullish(),
  errors: z.array(z.object({ type: z.string().optional() })).default([]),
});

/** Only the GraphQL API tells of edits. To it, an issue and a review are comments too. */
export async function lastEditOnGitHub(
  rest: RestClient,
  { apiUrl }: ForgeRepository,
  { nodeId: id }: Issue | Comment,
): Promise<LastEdit> {
  if (!id) return 'unknown';
  const answer = await rest
    .one(answerSchema, `POST ${apiUrl.replace(/\/v3$/, '')}/graphql`, { query: QUERY, variables: { id } })
    .catch(unlessForbidden);
  if (answer?.errors.some(({ type }) => type?.startsWith('RATE_LIMIT')))
    throw new ForgeError('limited', "GitHub's GraphQL API has reached its rate limit.");
  const node = answer?.data?.node;
  if (!node) return 'unknown';
  const { lastEditedAt: createdAt, editor } = node;
  return createdAt ? { createdAt, login: editor?.login ?? null, isBot: editor?.__typename === 'Bot' } : 'none';
}
