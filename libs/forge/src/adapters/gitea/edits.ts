import type { ForgeRepository } from '@andon/run';
import { z } from 'zod';
import { webUrlOf } from '../../rest/addresses';
import type { Comment, Issue, LastEdit } from '../../forge';
import { unlessForbidden } from '../../forge-error';
import type { RestClient } from '../../rest/client';

const historySchema = z.object({ results: z.array(z.object({ value: z.number(), name: z.string() })).nullable() });

/**
 * Gitea's API tells nothing of edits. The menu behind "edited" on an issue's page does, and takes no token, so this
 * serves public repositories. An entry stays there even when its author deletes its text.
 */
export async function lastEditOnGitea(
  rest: RestClient,
  repository: ForgeRepository,
  number: number,
  text: Issue | Comment,
): Promise<LastEdit> {
  // A review's own id is not that of the comment that holds its words.
  const comment_id = 'number' in text ? '0' : /#issuecomment-(\d+)$/.exec(text.url)?.[1];
  const route = `GET ${webUrlOf(repository)}/${repository.name}/issues/${number}/content-history/list`;
  const history = comment_id && (await rest.one(historySchema, route, { comment_id }).catch(unlessForbidden));
  if (!history) return 'unknown';
  // The first entry is the text as it was written.
  const last = history.results
    ?.toSorted((one, other) => one.value - other.value)
    .slice(1)
    .at(-1);
  if (!last) return 'none';
  const createdAt = / datetime="([^"]+)"/.exec(last.name)?.[1];
  // The name that is shown can be one that its owner chose. The avatar's address has the login.
  const login = / src="[^"]*\/user\/avatar\/([\w.-]+)\/\d+"/.exec(last.name)?.[1];
  return createdAt && login ? { createdAt, login, isBot: false } : 'unknown';
}
