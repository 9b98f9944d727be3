import { LeaseRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { EventsModule } from '../events/events.module';
import { RunViews } from './run-views';
import { RunsController } from './runs.controller';

@Module({
  imports: [EventsModule],
  controllers: [RunsController],
  providers: [RunViews, LeaseRepository],
  exports: [RunViews],
})
export class RunsModule {}
