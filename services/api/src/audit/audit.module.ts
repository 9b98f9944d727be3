import { CheckpointRepository, EventSearchRepository, PurgeRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { RunsModule } from '../runs/runs.module';
import { HistoryController } from './history.controller';
import { PurgesController } from './purges.controller';
import { QueryController } from './query.controller';
import { SignerClient } from './signer-client';
import { SigningController } from './signing.controller';

@Module({
  imports: [RunsModule],
  controllers: [HistoryController, PurgesController, QueryController, SigningController],
  providers: [CheckpointRepository, EventSearchRepository, PurgeRepository, SignerClient],
})
export class AuditModule {}
