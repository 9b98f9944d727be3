import { CheckpointRepository, EventSearchRepository, PurgeRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { RunsModule } from '../runs/runs.module';
import { HistoryController } from './history.controller';
import { PurgesController } from './purges.controller';
import { QueryController } from './query.controller';
import { SigningController } from './signing.controller';

@Module({
  imports: [RunsModule],
  controllers: [HistoryController, PurgesController, QueryController, SigningController],
  providers: [CheckpointRepository, EventSearchRepository, PurgeRepository],
})
export class AuditModule {}
