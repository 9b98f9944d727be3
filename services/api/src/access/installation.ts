import { Database } from '@andon/store';
import type { Provider } from '@nestjs/common';

/** What all replicas share, made once with the database. */
export abstract class Installation {
  abstract readonly id: string;
  /** Not encrypted: whoever can read it can already read the screenshots that it gives out. */
  abstract readonly evidenceKey: string;
}

export const installationProvider: Provider = {
  provide: Installation,
  inject: [Database],
  async useFactory(database: Database): Promise<Installation> {
    const [row] = await database.rows<Installation>('SELECT id, evidence_key AS "evidenceKey" FROM installation');
    if (!row) throw new Error('The table `installation` has lost its row. Restore a backup.');
    return row;
  },
};
