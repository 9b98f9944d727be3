import { Presence } from '@andon/service';
import { Database } from '@andon/store';
import type { Feature } from '../feature';

export const fleetFeature: Feature = {
  providers: [
    { provide: Presence, useFactory: (database: Database) => new Presence(database, 'api'), inject: [Database] },
  ],
};
