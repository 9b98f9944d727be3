import { ApiOutage } from '@andon/client';
import { Refusal } from '@andon/home';
import { ownFaultOf, stepServiceSchema, type StepService } from '@andon/run';
import { EventRepository } from '@andon/store';
import { Fixtures } from '@andon/store/testing';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { until, type Scratch } from '../fleet/harness';
import { install, type Replica } from '../fleet/installation';
import { FILE, FILES, PROJECT_FILE, scriptWith, TICKET } from '../fleet/one-line-change';
import { checkOutcome, type Outcome, type Performed } from './checks';
import { Faults } from './faults';
import { startGitHub } from './github';

/** For each round, the services of which a worker is killed, and those of which one is frozen. */
const VICTIMS: [StepService[], StepService[]][] = [
  [['coder'], ['reviewer']],
  [['reviewer'], ['delivery']],
  [['triage', 'planner', 'gate'], ['coder']],
  [['verifier'], ['triage', 'planner', 'gate']],
];
/** The change counts as one to the interface, so that two reviews run side by side. */
const PROJECT = `${PROJECT_FILE.text}ui: { start: false, paths: [${FILE}] }\n`;
const MODEL_MS = 900;
const MAX_RECOVERY_MS = 15_000;
/** If nothing is appended for this long while runs are active, they are stuck. */
const STUCK_MS = 90_000;
const MIN_ROUNDS = 4;

/** Feeds tickets to an installation that delivers to the stand-in for GitHub, while its parts fail. */
export async function runScenario(
  scratch: Scratch,
  { runs, short, say }: { runs: number; short: boolean; say: (text: string) => void },
): Promise<Outcome & { recoveriesMs: number[] }> {
  const github = await startGitHub();
  scratch.use({ stop: () => github.close() });
  const { entry, hosted } = await github.create('shop', { ...FILES, [PROJECT_FILE.name]: PROJECT });
  const projects = { shop: { repositories: [entry], delivery: true } };
  const config = { ...github.config, projects, limits: { dayCostUsd: 10_000, unreachableSeconds: 600 } };
  const script = scriptWith(() => MODEL_MS);
  const fleet = await install(scratch, script, config, github.env);
  const { api, database, postgres, nats } = fleet;

  const [performed, accepted, failures]: [Performed[], string[], string[]] = [[], [], []];
  const counts: Record<string, number> = {};
  const count = (what: string): number => (counts[what] = (counts[what] ?? 0) + 1);
  const onLine = (line: string): void => {
    if (line.includes('"Performing a step"')) performed.push(JSON.parse(line) as Performed);
    if (line.includes('A result came too late')) count('late results dropped');
  };

  let over = false;
  const killed = new Set<Replica>();
  function watch(replica: Replica): Promise<unknown> {
    void replica.ended.then(() => {
      if (!killed.has(replica) && !over) failures.push(`${replica.host} ended by itself:\n${replica.lines.join('\n')}`);
    });
    return replica.ready;
  }
  const faults = new Faults(fleet, github, async (replica) => {
    if (killed.has(replica)) return;
    killed.add(replica);
    await replica.stop();
    await watch(fleet.start(replica.name, { host: replica.host, onLine }));
  });
  for (const name of ['intake', 'signer', ...stepServiceSchema.options] as const) fleet.start(name, { onLine });
  const doubled: StepService[] = short ? ['coder', 'reviewer'] : stepServiceSchema.options;
  for (const name of ['engine', ...doubled] as const) fleet.start(name, { host: `${name}-2`, onLine });
  await Promise.all([...fleet.replicas].map(watch));

  let injecting = true;
  let last = { position: 0, atMs: Date.now() };
  /** Tells whether all is done. */
  async function feed(): Promise<boolean> {
    // A step that is cut off three times goes to a person by design. The test plays that person, and nothing else.
    for (const { id } of await new Fixtures(database).unreachableRuns()) {
      const run = await new EventRepository(database).readRun(id);
      if (!run || !ownFaultOf(run)?.endsWith('_crashed')) continue;
      await api.retry(id, {});
      count('runs retried after three cut-offs');
    }
    const { active, position, published } = await new Fixtures(database).progress();
    if (position !== last.position) last = { position, atMs: Date.now() };
    if (!injecting && accepted.length >= runs) return active === 0 && published === position;
    if (active < (short ? 4 : 16))
      accepted.push((await api.startTicket({ ticket: TICKET, project: 'shop' }, randomUUID())).id);
    return false;
  }
  async function feedUntilDone(): Promise<unknown> {
    const duringOutage = (error: unknown): false | Promise<never> =>
      error instanceof Refusal && !(error instanceof ApiOutage) && Promise.reject(error);
    while (!(await feed().catch(duringOutage)) && !over) {
      if (Date.now() - last.atMs > STUCK_MS) return failures.push(`Nothing has moved for ${STUCK_MS / 1000} s`);
      await sleep(200);
    }
  }

  async function inject(name: string, fault: Promise<void>): Promise<void> {
    say(`${name} (${accepted.length} runs started)`);
    await fault;
    count(name);
  }
  function hitWorkers(round: number): Promise<unknown> {
    const [toKill = [], toFreeze = []] = VICTIMS[round % VICTIMS.length] ?? [];
    return Promise.all([
      inject('worker killed', faults.killWorker(toKill)),
      inject('worker frozen', faults.freezeWorker(toFreeze)),
      !toFreeze.includes('delivery') && inject('delivery killed as its pull request opened', faults.killDelivery()),
    ]);
  }
  const killEngine = (): Promise<void> => inject('engine killed', faults.killEngine());
  const freezeEngine = (): Promise<void> => inject('engine frozen', faults.freezeEngine());
  const restartNats = (): Promise<void> => inject('NATS restarted', faults.outage(nats));
  const crashPostgres = (): Promise<void> => (postgres.crash(), inject('PostgreSQL crashed', faults.outage(postgres)));
  async function playRound(round: number): Promise<void> {
    if (short) {
      // The same faults, more of them at once.
      await Promise.all([hitWorkers(round), killEngine().then(freezeEngine)]);
      await Promise.all([restartNats(), crashPostgres()]);
    } else {
      await hitWorkers(round).then(killEngine);
      await Promise.all([freezeEngine(), restartNats()]);
      await (round % 2 ? inject('PostgreSQL restarted', faults.outage(postgres)) : crashPostgres());
    }
    await inject('NATS wiped', faults.outage(nats, nats.wipe));
  }
  async function injectAll(): Promise<void> {
    // The last runs go through one more round, so the test ends at `runs` or a few more.
    for (let round = 0; short ? round < 1 : round < MIN_ROUNDS || accepted.length < runs; round += 1)
      await playRound(round);
    const before = accepted.length;
    await until('a run starts after the last fault', () => accepted.length > before);
    injecting = false;
  }
  const feeding = feedUntilDone();
  await Promise.race([feeding, injectAll().then(() => feeding)]).finally(() => (over = true));

  // The short form runs beside other tests, where a time proves nothing.
  const { recoveriesMs } = faults;
  const recoveryMs = Math.max(...recoveriesMs);
  if (!short && recoveryMs > MAX_RECOVERY_MS) failures.push(`A killed worker's step restarted after ${recoveryMs} ms`);
  const pulls = hosted.issues.flatMap(({ number, pull }) =>
    pull ? { number, branch: pull.branch, commit: hosted.headOf(pull.branch) } : [],
  );
  const outcome = await checkOutcome(fleet, accepted, performed, pulls);
  return { counts: { ...outcome.counts, ...counts }, recoveriesMs, failures: [...failures, ...outcome.failures] };
}
