import { homeOf } from '@andon/home';
import { runningStack } from '@andon/host';
import { withDatabase, type Database } from '@andon/store';
import { call, createSite, type Site } from '@andon/testing';
import type { Scratch } from '../fleet/harness';
import { FILE, scriptWith } from '../fleet/one-line-change';

/** An empty home, set up as a user's would be, with a model that answers at once. */
export async function instantSite(scratch: Scratch): Promise<Site> {
  const site = await createSite({}, { NODE_OPTIONS: undefined });
  scratch.use({ stop: site.close });
  // Every agent calls a tool, so that every step pays for its workspace.
  site.model.play(scriptWith(() => 0, call('read_file', { path: FILE })));
  return site;
}

export const withDatabaseOf = <T>(site: Site, work: (database: Database) => Promise<T>): Promise<T> =>
  withDatabase(String(runningStack(homeOf(site.env))?.databaseUrl), work);
