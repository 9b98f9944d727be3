import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../fleet/processes';

const DOWN_MS = 1500;
const ENGINE_FREEZE_MS = 6000;
const SETTLE_MS = 1500;

/** Each fault resolves once it is over. `replace` starts a process anew on the same host. */
export function faultsOf(site, replace, recoveriesMs) {
  let turn = 0;
  const next = (values) => values[turn++ % values.length];
  const engines = () => [...site.processes].filter(({ name }) => name === 'engine');
  const rows = (query, parameters) => site.database.rows(query, parameters).catch(() => undefined);
  const frozen = new Set();

  /** Freezes a worker that is in the middle of a step, and gives it with that step's lease. */
  async function catchAtWork(services) {
    let caught;
    await until('a worker is busy', async () => {
      const query = 'SELECT run_id, leases.token, worker FROM leases JOIN runs ON id = run_id WHERE service = ANY ($1)';
      const lease = next((await rows(query, [services])) ?? []);
      const victim = [...site.processes].find(({ child }) => lease?.worker.includes(`-${child.pid}-`));
      if (!victim || frozen.has(victim)) return false;
      frozen.add(victim);
      victim.child.kill('SIGSTOP');
      const sinceMs = Date.now();
      // Its result may already have been on its way.
      await sleep(500);
      const held = await rows('SELECT FROM leases WHERE run_id = $1 AND token = $2', [lease.run_id, lease.token]);
      if (held?.length) return (caught = { victim, lease, sinceMs });
      victim.child.kill('SIGCONT');
      return !frozen.delete(victim);
    });
    return caught;
  }

  const untilTakenOver = ({ run_id: runId, token }) =>
    until(`the step of ${runId} is taken over`, async () => {
      const query = 'SELECT FROM runs WHERE id = $1 AND active AND (token = $2 OR token IS NULL)';
      return (await rows(query, [runId, token]))?.length === 0;
    });

  async function killWorker(services) {
    const { victim, lease, sinceMs } = await catchAtWork(services);
    await Promise.all([replace(victim), untilTakenOver(lease).then(() => recoveriesMs.push(Date.now() - sinceMs))]);
  }

  async function freezeWorker(services) {
    const { victim, lease } = await catchAtWork(services);
    await untilTakenOver(lease);
    victim.child.kill('SIGCONT');
    frozen.delete(victim);
  }

  /** The worst moment: the forge has the pull request, and nobody has heard so. */
  async function killDelivery() {
    let replaced;
    const killing = (serve) => {
      serve();
      replaced = Promise.all([...site.processes].filter(({ name }) => name === 'delivery').map(replace));
      return 'lost';
    };
    site.github.server.faults.set('POST ~/pulls', [killing]);
    await until('a pull request is opened', () => replaced !== undefined);
    await replaced;
  }

  async function freezeEngine() {
    // The newest, so that the one which has listened longest can go on taking leases.
    const { child } = engines().at(-1);
    child.kill('SIGSTOP');
    await sleep(ENGINE_FREEZE_MS);
    child.kill('SIGCONT');
  }

  const outage = async (server, meanwhile) => {
    await server.restart(() => (meanwhile?.(), sleep(DOWN_MS)));
    await sleep(SETTLE_MS);
  };

  return {
    'worker killed': killWorker,
    'worker frozen': freezeWorker,
    'delivery killed as its pull request opened': killDelivery,
    'engine killed': () => replace(engines()[0]),
    'engine frozen': freezeEngine,
    'PostgreSQL crashed': () => (site.crashPostgres(), outage(site.postgres)),
    'PostgreSQL restarted': () => outage(site.postgres),
    'NATS restarted': () => outage(site.nats),
    'NATS wiped': () => outage(site.nats, site.wipeNats),
  };
}
