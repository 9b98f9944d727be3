import { StatsRepository } from '@andon/store';
import { WEBHOOKS } from '@andon/ticket-sources';
import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module';
import { RunsModule } from '../runs/runs.module';
import { IntakeController } from './intake.controller';
import { controllerOf } from './webhooks.controller';

@Module({
  imports: [AccessModule, RunsModule],
  controllers: [IntakeController, ...WEBHOOKS.map(controllerOf)],
  providers: [StatsRepository],
})
export class IntakeModule {}
