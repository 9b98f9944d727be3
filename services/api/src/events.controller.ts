import { eventPageSchema, type EventPage } from '@andon/protocol';
import { Database, readLog, type LogPage } from '@andon/store';
import { Controller, Get, Query } from '@nestjs/common';
import { parseRequest } from './api-error';
import { eventsQuerySchema } from './queries';
import { Route } from './route';
import { Wakeups } from './wakeups';

const PAGE = 500;

@Controller('api/events')
export class EventsController {
  constructor(
    private readonly database: Database,
    private readonly wakeups: Wakeups,
  ) {}

  @Get()
  @Route({
    tier: 'viewer',
    summary: 'A page of the log, in the order of commit',
    query: eventsQuerySchema,
    reply: eventPageSchema,
  })
  async page(@Query() query: unknown): Promise<EventPage> {
    const { run, after, waitMs } = parseRequest(eventsQuerySchema, query);
    const read = (): Promise<LogPage> => readLog(this.database, { after, limit: PAGE, stream: run });
    const { events, position } = await this.wakeups.until(run, waitMs, read, (page) => page.events.length > 0);
    return { events, cursor: String(position) };
  }
}
