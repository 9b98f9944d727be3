import { startServers } from '@andon/embedded';
import { join } from 'node:path';
import type { Benchmark } from './benchmark';
import { alternate, drive, timeHandOffs, typical } from './rounds';
import { startAndon, startDbos, type Side } from './sides';

const TARGET = 3;
const AT_ONCE = 100;

// On two busy cores, Node takes some twenty seconds to compile what nine processes run.
const FULL = { rounds: 9, warmUpSeconds: 20, loneSeconds: 1.5, crowdSeconds: 5 };
const QUICK = { rounds: 1, warmUpSeconds: 12, loneSeconds: 1.5, crowdSeconds: 6 };

export const besideDbos: Benchmark = async (scratch, { quick, engines, nodeArgs }) => {
  const { rounds, warmUpSeconds, loneSeconds, crowdSeconds } = quick ? QUICK : FULL;
  const servers = scratch.use(await startServers(join(scratch.folder, 'servers')));
  const sides: [Side, Side] = [
    scratch.use(await startAndon(servers, join(scratch.folder, 'home'), engines, nodeArgs)),
    scratch.use(await startDbos(servers)),
  ];
  sides[1].setActive?.(false);
  await alternate(sides, 1, (side) => drive(side, warmUpSeconds, AT_ONCE));
  // Like follows like, so that a machine whose speed drifts treats both sides the same.
  const crowds = await alternate(sides, rounds, (side) => drive(side, crowdSeconds, AT_ONCE));
  const lones = await alternate(sides, rounds, (side) => timeHandOffs(side, loneSeconds));
  const [andonRounds = [], dbosRounds = []] = lones.map((ofSide, side) =>
    ofSide.map((handOffs, round) => ({ ...handOffs, runsPerSecond: crowds[side]?.[round]?.runsPerSecond ?? NaN })),
  );

  const [andon, dbos] = [typical(andonRounds), typical(dbosRounds)];
  const latencyRatio = dbos.handOffMs / andon.handOffMs;
  const throughputRatio = andon.runsPerSecond / dbos.runsPerSecond;
  const ratios = { latencyRatio, throughputRatio, idleLatencyRatio: dbos.idleHandOffMs / andon.idleHandOffMs };
  const line = ({ handOffMs, idleHandOffMs, runsPerSecond }: typeof andon): string =>
    `${handOffMs.toFixed(2)} ms a hand-off, ${idleHandOffMs.toFixed(2)} ms to an idle worker, ${runsPerSecond.toFixed(1)} runs a second`;
  return {
    figures: { ...ratios, andon, dbos, rounds: { andon: andonRounds, dbos: dbosRounds } },
    holds: latencyRatio >= TARGET && throughputRatio >= TARGET,
    text: `Andon  ${line(andon)}
DBOS   ${line(dbos)}
Hand-off ${latencyRatio.toFixed(1)} times lower, ${throughputRatio.toFixed(1)} times the runs a second (at least ${TARGET} each)`,
  };
};
