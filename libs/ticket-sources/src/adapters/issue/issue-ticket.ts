import type { Comment, Issue } from '@andon/forge';
import { joinCleaned, removeHiddenText, removeInvisibleCharacters } from '@andon/guards';
import type { ForgeRepository } from '@andon/run';
import type { Ticket } from '../../ticket-source';
import { keyOfIssue } from './triggers';

/** `comments` are the writers'. The issue's author may be anyone, and can neither hide one nor imitate one. */
export function ticketOfIssue(
  repository: ForgeRepository,
  { title, body, number }: Issue,
  comments: readonly Comment[] = [],
): Ticket {
  const shown = removeHiddenText(body);
  const { text, ...removed } = joinCleaned([
    // A title is not Markdown.
    removeInvisibleCharacters(title),
    comments.length > 0 ? { ...shown, text: shown.text.replace(/^/gm, '> ') } : shown,
    ...comments.map((comment) => {
      const said = removeHiddenText(comment.body);
      return { ...said, text: `${comment.login}, who has write access, commented:\n${said.text}` };
    }),
  ]);
  return {
    ticket: text.trim(),
    removed,
    ref: `${repository.name}#${number}`,
    origin: { kind: 'issue', repository, number },
    ticketKey: keyOfIssue(repository, number),
  };
}
