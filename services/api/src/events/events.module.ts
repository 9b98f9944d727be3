import { EventFeedRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { EventWaiter } from './event-waiter';
import { EventsController } from './events.controller';

@Module({
  controllers: [EventsController],
  providers: [EventWaiter, EventFeedRepository],
  exports: [EventWaiter],
})
export class EventsModule {}
