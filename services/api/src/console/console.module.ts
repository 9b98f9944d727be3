import { FlowRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { ConsoleController } from './console.controller';

@Module({ controllers: [ConsoleController], providers: [FlowRepository] })
export class ConsoleModule {}
