import { Presence } from '@andon/service';
import { Database } from '@andon/store';
import { Module } from '@nestjs/common';
import { StatusController } from './status.controller';

@Module({
  controllers: [StatusController],
  providers: [
    { provide: Presence, useFactory: (database: Database) => new Presence(database, 'api'), inject: [Database] },
  ],
})
export class StatusModule {}
