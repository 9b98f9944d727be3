import { eventPageSchema, eventSchemas, type EventPage } from '@andon/protocol';
import { Database, type LogPage } from '@andon/store';
import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import { Route } from '../route';
import { Wakeups } from '../wakeups';
import { hashAt, positionOf, searchLog } from './event-search';
import { checkTypes } from './event-types';
import { eventsQuerySchema, type EventsQuery } from './events-query';

@Controller('api/events')
export class EventsController {
  constructor(
    private readonly database: Database,
    private readonly wakeups: Wakeups,
  ) {}

  @Get()
  @Route({ tier: 'viewer', summary: 'A page of the log, in the order of commit', reply: eventPageSchema })
  async page(@Query({ schema: eventsQuerySchema }) search: EventsQuery): Promise<EventPage> {
    checkTypes(search.type);
    let page: LogPage = { events: [], position: await positionOf(this.database, search) };
    const read = async (): Promise<LogPage> => (page = await searchLog(this.database, page.position, search));
    await this.wakeups.until(search.run, search.waitMs, read, ({ events }) => events.length > 0);
    return {
      events: page.events,
      cursor: String(page.position),
      cursorHash: await hashAt(this.database, page.position),
    };
  }

  @Get('schema')
  @Route({ tier: 'viewer', summary: 'The JSON Schema of the published CloudEvents', reply: z.looseObject({}) })
  schema(): object {
    return eventSchemas();
  }
}
