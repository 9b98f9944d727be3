import type { Comment, Issue } from '@andon/forge';
import { removeHiddenText } from '@andon/guards';
import { ticketSchema } from '@andon/protocol';
import type { ForgeRepository } from '@andon/run';
import { parseRequest } from '../api-error';
import type { Order } from '../run-starter';
import { keyOfIssue } from './tickets';

export type Ticket = Pick<Order, 'ticket' | 'removed' | 'ref' | 'origin' | 'ticketKey'>;

/** `heard` are writers' comments. The issue's author may be anyone, and can neither hide one nor imitate one. */
export function ticketOfIssue(
  repository: ForgeRepository,
  { title, body, number }: Issue,
  heard: readonly Comment[] = [],
): Required<Ticket> {
  const removed = { comments: 0, characters: 0 };
  const visible = (part: string): string => {
    const { text, comments, characters } = removeHiddenText(part);
    removed.comments += comments;
    removed.characters += characters;
    // An opening that this part left alone could pair with an end in another.
    return heard.length > 0 ? text.replaceAll('<!--', '<! --') : text;
  };
  const parts = [
    visible(title),
    heard.length > 0 ? visible(body).replace(/^/gm, '> ') : visible(body),
    ...heard.map((comment) => `${comment.login}, who has write access, commented:\n${visible(comment.body)}`),
  ];
  return {
    ticket: parseRequest(ticketSchema, parts.join('\n\n').trim()),
    removed,
    ref: `${repository.name}#${number}`,
    origin: { kind: 'issue', repository, number },
    ticketKey: keyOfIssue(repository, number),
  };
}
