import type { Comment, Issue } from '@andon/forge';
import { joinCleaned, removeHiddenText, removeInvisibleCharacters } from '@andon/guards';
import { ticketSchema } from '@andon/protocol';
import type { ForgeRepository } from '@andon/run';
import { parseRequest } from '@andon/run-requests';
import type { Order } from './run-starter';
import { keyOfIssue } from './tickets';

export type Ticket = Pick<Order, 'ticket' | 'removed' | 'ref' | 'origin' | 'ticketKey'>;

/** `heard` are writers' comments. The issue's author may be anyone, and can neither hide one nor imitate one. */
export function ticketOfIssue(
  repository: ForgeRepository,
  { title, body, number }: Issue,
  heard: readonly Comment[] = [],
): Required<Ticket> {
  const shown = removeHiddenText(body);
  const { text, ...removed } = joinCleaned([
    // A title is not Markdown.
    removeInvisibleCharacters(title),
    heard.length > 0 ? { ...shown, text: shown.text.replace(/^/gm, '> ') } : shown,
    ...heard.map((comment) => {
      const said = removeHiddenText(comment.body);
      return { ...said, text: `${comment.login}, who has write access, commented:\n${said.text}` };
    }),
  ]);
  return {
    ticket: parseRequest(ticketSchema, text.trim()),
    removed,
    ref: `${repository.name}#${number}`,
    origin: { kind: 'issue', repository, number },
    ticketKey: keyOfIssue(repository, number),
  };
}
