import { startServers } from '@andon/embedded';
import { join } from 'node:path';
import { startService } from '../../fleet/processes';
import { hashOf } from '../../fleet/sample-run';
import { storeHistory } from './history';
import { alternate, median, timeHandOffs, typical } from './rounds';
import { startAndon } from './sides';

const MOST_RATIO = 1.5;
const LISTINGS = 50;
const PAGE = 50;

async function startWithHistory(folder, eventCount, script, onEnd) {
  const servers = onEnd(await startServers(join(folder, 'servers')));
  const events = await storeHistory(servers.databaseUrl, eventCount);
  const [home, token] = [join(folder, 'home'), hashOf(folder)];
  const side = onEnd(await startAndon({ ...servers, home, script }));
  const env = { ANDON_DATABASE_URL: servers.databaseUrl, ANDON_NATS_URL: servers.natsUrl };
  const api = startService('api', { ...env, ANDON_HOME: home, ANDON_TOKEN: token });
  onEnd({ stop: api.end });
  const [url] = /http:\/\/[\d.]+:\d+/.exec(await api.ready);

  /** The median time of `GET /api/runs`. */
  async function timeListing(query, expected) {
    const timesMs = [];
    while (timesMs.length < LISTINGS) {
      const startMs = performance.now();
      const response = await fetch(`${url}/api/runs?${query}`, { headers: { authorization: `Bearer ${token}` } });
      const listed = await response.json();
      if (listed.length !== expected) throw new Error(`The listing gave ${JSON.stringify(listed).slice(0, 300)}`);
      timesMs.push(performance.now() - startMs);
    }
    return median(timesMs);
  }
  return { ...side, events, timeListing };
}

export async function measure({ scratch, scripts, quick }, onEnd) {
  const sides = [];
  for (const eventCount of quick ? [10_000, 100_000] : [100_000, 1_000_000])
    sides.push(await startWithHistory(join(scratch, String(eventCount)), eventCount, scripts.andon, onEnd));

  const round = async (side) => ({
    ...(await timeHandOffs(side, 3)),
    listingMs: await side.timeListing(`limit=${PAGE}`, PAGE),
    // The worst case: no run has this status, so no listing can stop early.
    filteredListingMs: await side.timeListing('status=needs_human', 0),
  });
  await alternate(sides, 1, round);
  const [small, large] = (await alternate(sides, quick ? 1 : 5, round)).map(typical);

  const ratioOf = (name) => large[name] / small[name];
  const names = Object.keys(small);
  const line = (name) =>
    `${name}: ${small[name].toFixed(2)} and ${large[name].toFixed(2)}, ratio ${ratioOf(name).toFixed(2)}`;
  const events = sides.map((side) => side.events);
  return {
    figures: {
      ...Object.fromEntries(names.map((name) => [name.replace(/Ms$/, 'Ratio'), ratioOf(name)])),
      events,
      small,
      large,
    },
    holds: names.every((name) => ratioOf(name) <= MOST_RATIO),
    text: [`With ${events.join(' and ')} events stored (ratio at most ${MOST_RATIO})`, ...names.map(line)].join('\n'),
  };
}
