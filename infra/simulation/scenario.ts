import { record, userCommand } from '../../services/engine/src/operations';
import { requestOf, runIdOf, settingsWith, STEP_SERVICES } from '../fleet/sample-run';
import { Fleet } from './fleet';
import { Host } from './host';
import { violationsOf } from './invariants';
import { Process, World } from './world';

const STORM_MS = 40_000;
const CALM_MS = 300_000;
const SETTINGS = [10, 14, 200].map((dayCostUsd) => settingsWith({ runCostUsd: 12, dayCostUsd, unreachableSeconds: 6 }));
const PERSON = 'user:someone';

function upset(fleet, startHost) {
  const { world } = fleet;
  const [engine, host] = [fleet.engines, fleet.hosts].map((all) => world.pick(all.filter(({ alive }) => alive)));
  const whileMs = world.between(200, 16_000);
  const kill = (victim, restart) => victim && ((victim.alive = false), world.after(whileMs, restart));
  const freeze = (victim) => victim && (victim.frozenUntilMs = world.nowMs + whileMs);
  const faults = {
    'engine killed': () => kill(engine, () => fleet.startEngine()),
    'engine frozen': () => freeze(engine),
    'worker killed': () => kill(host, startHost),
    'worker frozen': () => freeze(host),
    'database down': () => (fleet.database.downUntilMs = world.nowMs + whileMs / 2),
    'bus down': () => (fleet.busDownUntilMs = world.nowMs + whileMs / 2),
    'bus wiped': () => (fleet.pointers = []),
  };
  const name = world.pick(Object.keys(faults));
  if (world.strikes(name, 1)) faults[name]();
}

/** Starts a run, and at times cancels or retries it. */
async function attend(fleet, id, settings, accepted) {
  const { world } = fleet;
  const person = new Process(world);
  const send = (command) => fleet.ask(person, () => userCommand(id, PERSON, () => command));
  await person.wait(world.between(0, 4000));
  void fleet.ask(person, () => record({ stream: 'access', type: 'person.signed_in', actor: PERSON, data: {} }));
  if (world.strikes('unstorable request', 0.1)) {
    const bad = requestOf(runIdOf(`bad ${id}`), settings, '\0');
    void fleet.ask(person, () => userCommand(bad.id, PERSON, () => ({ type: 'request', request: bad })));
  }
  const command = { type: 'request', request: requestOf(id, settings, world.pick([null, 'shop', 'blog'])) };
  while (!(await send(command)));
  accepted.push(id);
  await person.wait(world.between(0, STORM_MS / 2));
  await send(world.random() < 0.15 ? { type: 'cancel' } : { type: 'retry', settings });
}

/** A storm of faults, and then calm, in which every run must come to rest. */
export async function simulate(seed) {
  const world = new World(seed);
  const fleet = new Fleet(world, world.pick([0, 0.01, 0.03, 0.08]));
  const [performed, accepted] = [[], []];
  const absent = world.pick([[], [], [], ['reviewer'], ['reviewer', 'gate']]);
  const present = STEP_SERVICES.filter((service) => !absent.includes(service));
  const startHost = () => new Host(fleet, present, performed);

  for (let count = world.between(1, 3); count > 0; count -= 1) fleet.startEngine();
  for (let count = world.between(2, 3); count > 0; count -= 1) startHost();
  if (absent.length > 0) world.after(world.between(5000, STORM_MS / 2), () => new Host(fleet, absent, performed));
  for (let count = world.between(1, 6); count > 0; count -= 1)
    world.after(world.between(0, STORM_MS / 3), () => upset(fleet, startHost));
  world.after(STORM_MS, () => (world.stormy = false));

  const settings = world.pick(SETTINGS);
  let attending = world.between(2, 3);
  for (const id of Array.from({ length: attending }, (_, index) => runIdOf(`${seed} ${index}`)))
    void attend(fleet, id, settings, accepted).then(() => (attending -= 1));

  const active = () => [...fleet.database.runs.values()].some((row) => row.active);
  const rested = await world.runUntil(() => attending === 0 && !active(), STORM_MS + CALM_MS);
  const stuck = rested ? [] : ['P7: a run is stuck'];
  const violations = [...world.violations, ...violationsOf(fleet.database, performed, accepted, world.note), ...stuck];
  return { violations, seen: world.seen, head: fleet.database.head };
}
