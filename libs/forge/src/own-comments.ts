import type { Comment, Forge, Issue } from './forge';

/** GitHub's limit on any body. */
export const MAX_BODY_CHARACTERS = 65_536;

const markerOf = (key: string): string => `<!-- andon:${key} -->`;

/** Whether Andon wrote it. A token may be a person's own, so the author cannot tell. */
export const hasAndonMarker = (body: string): boolean => /^<!-- andon:/m.test(body);

/** Anyone can copy a marker, so one counts only under Andon's own name. */
async function findOwn<Found extends Comment | Issue>(
  forge: Forge,
  candidates: Found[],
  key: string,
): Promise<Found | undefined> {
  const marked = candidates.filter(({ body }) => body.startsWith(markerOf(key)));
  const self = marked.length > 0 ? await forge.self() : undefined;
  return marked.find(({ login }) => login === self);
}

/** Writes the one comment with this key, or updates it. It is safe to repeat after a lost response. */
export async function upsertComment(forge: Forge, number: number, key: string, text: string): Promise<Comment> {
  const body = `${markerOf(key)}\n${text}`;
  const earlier = await findOwn(forge, await forge.comments(number), key);
  if (!earlier) return forge.addComment(number, body);
  if (earlier.body.trim() !== body.trim()) await forge.editComment(earlier.id, body);
  return earlier;
}

/** Opens an issue, unless the one with this key is still open. */
export async function openIssueOnce(forge: Forge, key: string, title: string, text: string): Promise<Issue> {
  const earlier = await findOwn(forge, await forge.issues({ author: await forge.self() }), key);
  return earlier ?? forge.openIssue(title, `${markerOf(key)}\n${text}`);
}
