import { Module } from '@nestjs/common';
import { IntakeModule } from '../intake/intake.module';
import { RunsController } from './runs.controller';

@Module({ imports: [IntakeModule], controllers: [RunsController] })
export class RunsModule {}
