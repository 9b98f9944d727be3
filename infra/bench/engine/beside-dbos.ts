import { startServers } from '@andon/embedded';
import { join } from 'node:path';
import { alternate, drive, timeHandOffs, typical } from './rounds';
import { startAndon, startDbos } from './sides';

const TARGET = 3;
const AT_ONCE = 100;

// On two busy cores, Node takes some twenty seconds to compile what nine processes run.
const FULL = { rounds: 9, warmUpSeconds: 20, loneSeconds: 1.5, crowdSeconds: 5 };
const QUICK = { rounds: 1, warmUpSeconds: 12, loneSeconds: 1.5, crowdSeconds: 6 };

export async function measure({ scratch, scripts, quick, engines, nodeArgs }, onEnd) {
  const { rounds, warmUpSeconds, loneSeconds, crowdSeconds } = quick ? QUICK : FULL;
  const servers = onEnd(await startServers(join(scratch, 'servers')));
  const sides = [
    onEnd(await startAndon({ ...servers, home: join(scratch, 'home'), script: scripts.andon, engines, nodeArgs })),
    onEnd(await startDbos({ ...servers, script: scripts.dbos })),
  ];
  sides[1].rest();
  await alternate(sides, 1, (side) => drive(side, warmUpSeconds, AT_ONCE));
  // Like follows like, so that a machine whose speed drifts treats both sides the same.
  const crowds = await alternate(sides, rounds, (side) => drive(side, crowdSeconds, AT_ONCE));
  const lones = await alternate(sides, rounds, (side) => timeHandOffs(side, loneSeconds));
  const results = lones.map((ofSide, side) =>
    ofSide.map((handOffs, round) => ({ ...handOffs, runsPerSecond: crowds[side][round].runsPerSecond })),
  );

  const [andon, dbos] = results.map(typical);
  const latencyRatio = dbos.handOffMs / andon.handOffMs;
  const idleLatencyRatio = dbos.idleHandOffMs / andon.idleHandOffMs;
  const throughputRatio = andon.runsPerSecond / dbos.runsPerSecond;
  const line = ({ handOffMs, idleHandOffMs, runsPerSecond }) =>
    `${handOffMs.toFixed(2)} ms a hand-off, ${idleHandOffMs.toFixed(2)} ms to an idle worker, ${runsPerSecond.toFixed(1)} runs a second`;
  return {
    figures: {
      latencyRatio,
      throughputRatio,
      idleLatencyRatio,
      andon,
      dbos,
      rounds: { andon: results[0], dbos: results[1] },
    },
    holds: latencyRatio >= TARGET && throughputRatio >= TARGET,
    text: `Andon  ${line(andon)}
DBOS   ${line(dbos)}
Hand-off ${latencyRatio.toFixed(1)} times lower, ${throughputRatio.toFixed(1)} times the runs a second (at least ${TARGET} each)`,
  };
}
