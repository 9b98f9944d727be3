import type { Command, RunSettings, StepService } from '@andon/run';
import type { Head } from '@andon/store';
import { record, userCommand } from '../../services/engine/src/operations';
import { requestOf, runIdOf, settingsWith, STEP_SERVICES, THREE_REVIEWS } from '../fleet/sample-run';
import { Fleet } from './fleet';
import { Host, type Try } from './host';
import { violationsOf } from './invariants';
import { Process, World } from './world';

const FAULTS_MS = 40_000;
const RECOVERY_MS = 300_000;
const SETTINGS = [10, 14, 200].map((dayCostUsd) => settingsWith({ runCostUsd: 12, dayCostUsd, unreachableSeconds: 6 }));
const PERSON = 'user:someone';

function injectFault(fleet: Fleet, startHost: () => unknown): void {
  const { world } = fleet;
  const [engine, host] = [fleet.engines, fleet.hosts].map((all: Process[]) =>
    world.pick(all.filter(({ alive }) => alive)),
  );
  const whileMs = world.between(200, 16_000);
  const kill = (victim: Process | undefined, restart: () => unknown): unknown =>
    victim && ((victim.alive = false), world.after(whileMs, restart));
  const freeze = (victim: Process | undefined): unknown => victim && (victim.frozenUntilMs = world.nowMs + whileMs);
  const faults = {
    'engine killed': () => kill(engine, () => fleet.startEngine()),
    'engine frozen': () => freeze(engine),
    'worker killed': () => kill(host, startHost),
    'worker frozen': () => freeze(host),
    'database down': () => (fleet.database.downUntilMs = world.nowMs + whileMs / 2),
    'bus down': () => (fleet.busDownUntilMs = world.nowMs + whileMs / 2),
    'bus wiped': () => (fleet.pointers = []),
  };
  const [name, inject] = world.pick(Object.entries<() => unknown>(faults));
  if (world.injects(name, 1)) inject();
}

/** Starts a run, and at times cancels or retries it. */
async function actAsUser(fleet: Fleet, id: string, settings: RunSettings, accepted: string[]): Promise<void> {
  const { world } = fleet;
  const person = new Process(world);
  const send = (command: Command): Promise<unknown> => fleet.ask(person, () => userCommand(id, PERSON, command));
  await person.wait(world.between(0, 4000));
  void fleet.ask(person, () => record({ stream: 'access', type: 'person.signed_in', actor: PERSON, data: {} }));
  if (world.injects('unstorable request', 0.1)) {
    const bad = requestOf(runIdOf(`bad ${id}`), settings, '\0');
    void fleet.ask(person, () => userCommand(bad.id, PERSON, { type: 'request', request: bad }));
  }
  const request = requestOf(id, settings, world.pick([null, 'shop', 'blog']));
  const workflow = world.pick([request.workflow, THREE_REVIEWS, THREE_REVIEWS]);
  const command: Command = { type: 'request', request: { ...request, workflow } };
  while (!(await send(command)));
  accepted.push(id);
  await person.wait(world.between(0, FAULTS_MS / 2));
  await send(world.random() < 0.15 ? { type: 'cancel' } : { type: 'retry', settings });
}

/** Faults for a while, and then none, after which every run must come to rest. */
export async function simulate(seed: number): Promise<{ violations: string[]; seen: World['seen']; head: Head }> {
  const world = new World(seed);
  const fleet = new Fleet(world, world.pick([0, 0.01, 0.03, 0.08]));
  const [performed, accepted]: [Try[], string[]] = [[], []];
  const absent = world.pick<StepService[]>([[], [], [], ['reviewer'], ['reviewer', 'gate']]);
  const present = STEP_SERVICES.filter((service) => !absent.includes(service));
  const startHost = (): Host => new Host(fleet, present, performed);

  for (let left = world.between(1, 3); left > 0; left -= 1) fleet.startEngine();
  for (let left = world.between(2, 3); left > 0; left -= 1) startHost();
  if (absent.length > 0) world.after(world.between(5000, FAULTS_MS / 2), () => new Host(fleet, absent, performed));
  for (let left = world.between(1, 6); left > 0; left -= 1)
    world.after(world.between(0, FAULTS_MS / 3), () => injectFault(fleet, startHost));
  world.after(FAULTS_MS, () => (world.faulty = false));

  const settings = world.pick(SETTINGS);
  let users = world.between(2, 3);
  for (const id of Array.from({ length: users }, (_, index) => runIdOf(`${seed} ${index}`)))
    void actAsUser(fleet, id, settings, accepted).then(() => (users -= 1));

  const rested = await world.runUntil(() => users === 0 && fleet.database.active.length === 0, FAULTS_MS + RECOVERY_MS);
  const stuck = rested ? [] : ['P7: a run is stuck'];
  const violations = [...world.violations, ...violationsOf(fleet.database, performed, accepted), ...stuck];
  return { violations, seen: world.seen, head: fleet.database.head };
}
