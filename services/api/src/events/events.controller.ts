import { eventPageSchema, eventSchemas, type EventPage } from '@andon/protocol';
import { EventFeedRepository, type FeedPage } from '@andon/store';
import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import { ApiError } from '../http/api-error';
import { Route } from '../http/route';
import { checkTypes } from './event-types';
import { EventWaiter } from './event-waiter';
import { eventsQuerySchema, type EventsQuery } from './events-query';

@Controller('api/events')
export class EventsController {
  constructor(
    private readonly feed: EventFeedRepository,
    private readonly waiter: EventWaiter,
  ) {}

  @Get()
  @Route({ tier: 'viewer', summary: 'A page of the log, in the order of commit', reply: eventPageSchema })
  async page(@Query({ schema: eventsQuerySchema }) search: EventsQuery): Promise<EventPage> {
    checkTypes(search.type);
    let page: FeedPage = { events: [], position: await this.positionOf(search) };
    const read = async (): Promise<FeedPage> => (page = await this.feed.pageAfter(page.position, search));
    await this.waiter.until(search.run, search.waitMs, read, ({ events }) => events.length > 0);
    return {
      events: page.events,
      cursor: String(page.position),
      cursorHash: await this.feed.hashAt(page.position),
    };
  }

  @Get('schema')
  @Route({ tier: 'viewer', summary: 'The JSON Schema of the published CloudEvents', reply: z.looseObject({}) })
  schema(): object {
    return eventSchemas();
  }

  /** A place that the log lacks is refused: reading on from it would skip events in silence, as after a restore. */
  private async positionOf({ after, afterHash }: EventsQuery): Promise<number> {
    const position = await this.find(after);
    if (position !== undefined && (!afterHash || afterHash === (await this.feed.hashAt(position)))) return position;
    const message = `The place ${after} is not of this log. It may be another installation's, or newer than a restored backup. Start from 0 or from now.`;
    throw new ApiError(400, 'unknown_cursor', message);
  }

  private async find(after: string): Promise<number | undefined> {
    const [stream = '', seq] = after.split(':');
    if (seq) return this.feed.positionOf(stream, Number(seq));
    const last = await this.feed.lastPosition();
    if (after === 'now') return last;
    return Number(after) <= last ? Number(after) : undefined;
  }
}
