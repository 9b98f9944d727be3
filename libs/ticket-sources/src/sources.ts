import { issues } from './adapters/issue';
import { schedules } from './adapters/schedule';
import { slack } from './adapters/slack';
import type { TicketSource } from './ticket-source';

export const TICKET_SOURCES: readonly TicketSource[] = [issues, slack, schedules];

export const WEBHOOKS = TICKET_SOURCES.flatMap(({ webhooks }) => webhooks);

/** What lets a service read or write on a forge or in a ticket source. */
export const SOURCE_CREDENTIALS = TICKET_SOURCES.flatMap(({ credentials }) => credentials);
