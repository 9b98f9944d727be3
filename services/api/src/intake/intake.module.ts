import { provideRepositories } from '@andon/service';
import { StatsRepository } from '@andon/store';
import { WEBHOOKS } from '@andon/ticket-sources';
import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module';
import { IntakeClient } from './intake-client';
import { IntakeController } from './intake.controller';
import { controllerOf } from './webhooks.controller';

@Module({
  imports: [AccessModule],
  controllers: [IntakeController, ...WEBHOOKS.map(controllerOf)],
  providers: [IntakeClient, ...provideRepositories(StatsRepository)],
  exports: [IntakeClient],
})
export class IntakeModule {}
