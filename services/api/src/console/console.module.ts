import { provideRepositories } from '@andon/service';
import { FlowRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { ConsoleController } from './console.controller';

@Module({ controllers: [ConsoleController], providers: provideRepositories(FlowRepository) })
export class ConsoleModule {}
