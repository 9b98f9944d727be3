import { provideRepositories } from '@andon/service';
import { EventFeedRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { EventsController } from './events.controller';

@Module({ controllers: [EventsController], providers: provideRepositories(EventFeedRepository) })
export class EventsModule {}
