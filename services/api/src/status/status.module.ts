import { Presence, provideRepositories } from '@andon/service';
import { Database, FleetRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { StatusController } from './status.controller';

@Module({
  controllers: [StatusController],
  providers: [
    ...provideRepositories(FleetRepository),
    { provide: Presence, useFactory: (database: Database) => new Presence(database, 'api'), inject: [Database] },
  ],
})
export class StatusModule {}
