import { Api } from '@andon/client';
import { startServers } from '@andon/embedded';
import { join } from 'node:path';
import { median, type Scratch } from '../../fleet/harness';
import { startService, urlOf } from '../../fleet/processes';
import { hashOf } from '../../fleet/sample-run';
import type { Benchmark } from './benchmark';
import { storeHistory } from './history';
import { alternate, timeHandOffs, typical } from './rounds';
import { startAndon, type Side } from './sides';

const MAX_RATIO = 1.5;
const LISTINGS = 50;
const PAGE = 50;

type Filled = Side & { events: number; api: Api };

async function startWithHistory(scratch: Scratch, eventCount: number): Promise<Filled> {
  const folder = join(scratch.folder, String(eventCount));
  const servers = scratch.use(await startServers(join(folder, 'servers')));
  const events = await storeHistory(servers.databaseUrl, eventCount);
  const [home, token] = [join(folder, 'home'), hashOf(folder)];
  const side = scratch.use(await startAndon(servers, home));
  const env = { ANDON_DATABASE_URL: servers.databaseUrl, ANDON_NATS_URL: servers.natsUrl };
  const api = scratch.use(startService('api', { ...env, ANDON_HOME: home, ANDON_TOKEN: token }));
  return { ...side, events, api: new Api(await urlOf(api), token) };
}

/** The median time of `GET /api/runs`. */
async function timeListing(api: Api, query: { limit?: number; status?: string }): Promise<number> {
  const timesMs = [];
  while (timesMs.length < LISTINGS) {
    const startMs = performance.now();
    const listed = await api.runs(query);
    if (listed.length !== (query.limit ?? 0)) throw new Error(`The listing gave ${listed.length} runs.`);
    timesMs.push(performance.now() - startMs);
  }
  return median(timesMs);
}

const round = async (side: Filled): Promise<Record<string, number>> => ({
  ...(await timeHandOffs(side, 3)),
  listingMs: await timeListing(side.api, { limit: PAGE }),
  // The worst case: no run has this status, so no listing can stop early.
  filteredListingMs: await timeListing(side.api, { status: 'needs_human' }),
});

export const longHistory: Benchmark = async (scratch, { quick }) => {
  const fewer = quick ? 10_000 : 100_000;
  const sides: [Filled, Filled] = [await startWithHistory(scratch, fewer), await startWithHistory(scratch, 10 * fewer)];
  await alternate(sides, 1, round);
  const [small = {}, large = {}] = (await alternate(sides, quick ? 1 : 5, round)).map(typical);

  const ratios = Object.entries(small).map(([name, ms]) => [name, Number(large[name]) / ms] as const);
  const lines = ratios.map(
    ([name, ratio]) => `${name}: ${small[name]?.toFixed(2)} and ${large[name]?.toFixed(2)}, ratio ${ratio.toFixed(2)}`,
  );
  const named = Object.fromEntries(ratios.map(([name, ratio]) => [name.replace(/Ms$/, 'Ratio'), ratio]));
  const events = sides.map((side) => side.events);
  return {
    figures: { ...named, events, small, large },
    holds: ratios.every(([, ratio]) => ratio <= MAX_RATIO),
    text: [`With ${events.join(' and ')} events stored (ratio at most ${MAX_RATIO})`, ...lines].join('\n'),
  };
};
