import { readRun } from '@andon/store';
import { setTimeout as sleep } from 'node:timers/promises';
import { startGitHub } from '../../tests/forge/github';
import { FILES, install, scriptWith, TICKET } from '../fleet/installation';
import { until } from '../fleet/processes';
import { faultsOf } from './faults';
import { verdictOf } from './checks';

const SERVICES = ['triage', 'planner', 'coder', 'verifier', 'reviewer', 'gate', 'delivery'];
/** For each round, the services of which a worker is killed, and those of which one is frozen. */
const VICTIMS = [
  [['coder'], ['reviewer']],
  [['reviewer'], ['delivery']],
  [['triage', 'planner', 'gate'], ['coder']],
  [['verifier'], ['triage', 'planner', 'gate']],
];
const MODEL_MS = 900;
const MOST_RECOVERY_MS = 15_000;
/** If nothing is appended for this long while runs are active, they are stuck. */
const STUCK_MS = 90_000;
const MOST_CRASHES = 3;
const FEWEST_ROUNDS = 4;

/** An installation whose one project delivers to the stand-in for GitHub. */
async function installWithForge(scratch, onEnd) {
  const github = await startGitHub();
  onEnd({ stop: github.close });
  const repository = await github.create('shop', FILES);
  const projects = { shop: { repositories: [repository.entry], delivery: true } };
  const config = { ...github.config, projects, limits: { dayCostUsd: 10_000, unreachableSeconds: 600 } };
  const script = scriptWith(() => MODEL_MS);
  return { ...onEnd(await install(scratch, script, config, github.env)), github, hosted: repository.hosted };
}

export async function weather({ scratch, runs, short, say }, onEnd) {
  const site = await installWithForge(scratch, onEnd);
  const [performed, accepted, recoveriesMs, failures, counts] = [[], [], [], [], {}];
  const count = (what) => (counts[what] = (counts[what] ?? 0) + 1);
  const onLine = (line) => {
    if (line.includes('"Performing a step"')) performed.push(JSON.parse(line));
    if (line.includes('A result came too late')) count('late results dropped');
  };

  let over = false;
  function watch(service) {
    void service.ended.then(() => {
      if (!service.doomed && !over) failures.push(`${service.host} ended by itself:\n${service.lines.join('\n')}`);
    });
    return service.ready;
  }
  async function replace(service) {
    if (service.doomed) return;
    await Object.assign(service, { doomed: true }).end();
    await watch(site.start(service.name, { host: service.host, onLine }));
  }
  site.processes.forEach(watch);
  const doubled = short ? ['coder', 'reviewer'] : SERVICES;
  await Promise.all([
    ...SERVICES.map((name) => watch(site.start(name, { onLine }))),
    ...['engine', ...doubled].map((name) => watch(site.start(name, { host: `${name}-2`, onLine }))),
  ]);

  // A step that is cut off three times goes to a person by design. The test plays that person, and nothing else.
  async function retryExhausted() {
    for (const { id } of await site.database.rows(`SELECT id FROM runs WHERE reason_code LIKE '%_unreachable'`)) {
      const { steps } = await readRun(site.database, id);
      if (steps.findLast(({ escalation }) => !escalation).crashes < MOST_CRASHES) continue;
      await site.post(`runs/${id}/retry`, {});
      count('runs retried after three cut-offs');
    }
  }

  let storming = true;
  let last = { position: 0, atMs: Date.now() };
  async function feed() {
    await retryExhausted();
    const [{ active, position, published }] = await site.database.rows(
      `SELECT count(*) AS active, (SELECT max(position) FROM events) AS position, (SELECT position FROM relay) AS published
       FROM runs WHERE active`,
    );
    if (position !== last.position) last = { position, atMs: Date.now() };
    if (!storming && accepted.length >= runs) return active === 0 && published === position;
    if (active < (short ? 4 : 16)) accepted.push((await site.post('tickets', { ticket: TICKET, project: 'shop' })).id);
    return false;
  }
  const feeding = (async () => {
    const duringOutage = (error) => (error.status < 500 ? Promise.reject(error) : false);
    while (!(await feed().catch(duringOutage)) && !over) {
      if (Date.now() - last.atMs > STUCK_MS) return failures.push(`Nothing has moved for ${STUCK_MS / 1000} s`);
      await sleep(200);
    }
  })();

  const faults = faultsOf(site, replace, recoveriesMs);
  const strike = async (name, ...args) => {
    say(`${name} (${accepted.length} runs started)`);
    await faults[name](...args);
    count(name);
  };
  const strikeWorkers = ([killed, frozen]) =>
    Promise.all([
      strike('worker killed', killed),
      strike('worker frozen', frozen),
      !frozen.includes('delivery') && strike('delivery killed as its pull request opened'),
    ]);
  async function fullRound(round) {
    await strikeWorkers(VICTIMS[round % VICTIMS.length]);
    await strike('engine killed');
    await Promise.all([strike('engine frozen'), strike('NATS restarted')]);
    await strike(round % 2 ? 'PostgreSQL restarted' : 'PostgreSQL crashed');
    await strike('NATS wiped');
  }
  /** The same faults, more of them at once. */
  async function shortRound() {
    await Promise.all([strikeWorkers(VICTIMS[0]), strike('engine killed').then(() => strike('engine frozen'))]);
    await Promise.all([strike('NATS restarted'), strike('PostgreSQL crashed')]);
    await strike('NATS wiped');
  }
  const raging = (async () => {
    if (short) await shortRound();
    // The last runs go through one more round, so the test ends at `runs` or a few more.
    else for (let round = 0; round < FEWEST_ROUNDS || accepted.length < runs; round += 1) await fullRound(round);
    const before = accepted.length;
    await until('a run starts after the last fault', () => accepted.length > before);
    storming = false;
  })();
  try {
    await Promise.race([feeding, raging.then(() => feeding)]);
  } finally {
    over = true;
  }

  // The short form runs beside other tests, where a time proves nothing.
  const recoveryMs = Math.max(...recoveriesMs);
  if (!short && recoveryMs > MOST_RECOVERY_MS) failures.push(`A killed worker's step restarted after ${recoveryMs} ms`);
  const verdict = await verdictOf(site, accepted, performed);
  return { counts: { ...verdict.counts, ...counts }, recoveriesMs, failures: [...failures, ...verdict.failures] };
}
