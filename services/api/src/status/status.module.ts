import { FleetRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { StatusController } from './status.controller';

@Module({ controllers: [StatusController], providers: [FleetRepository] })
export class StatusModule {}
