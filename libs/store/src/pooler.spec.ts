import { eventually, startTestServers, temporaryFolder } from '@andon/testing';
import { execa } from 'execa';
import getPort from 'get-port';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  artifactRoleUrl,
  checkDatabase,
  checkStepRole,
  ensureReadModels,
  issueSqlReader,
  sharesSessions,
  withDatabase,
} from '.';
import { query } from './testing';

const MODES = ['session', 'transaction', 'statement'];

let servers: Awaited<ReturnType<typeof startTestServers>>;
let pooler: ReturnType<typeof execa>;
let port: number;

/** PgBouncer knows the one database by several names, and none is the database's own. */
const through = (name: string, login: URL = new URL(servers.databaseUrl)) =>
  `postgres://${login.username}:${login.password}@127.0.0.1:${port}/${name}`;
const STEPS = new URL('postgres://steps:secret@host');

beforeAll(async () => {
  [servers, port] = await Promise.all([startTestServers(), getPort({ host: '127.0.0.1' })]);
  const { hostname, port: ownPort, pathname, username, password } = new URL(servers.databaseUrl);
  const [folder, target] = [temporaryFolder(), `host=${hostname} port=${ownPort} dbname=${pathname.slice(1)}`];
  const settings = [
    '[databases]',
    ...MODES.map((mode) => `${mode}_mode = ${target} pool_mode=${mode}`),
    `narrow = ${target} pool_mode=transaction pool_size=1`,
    `forced = ${target} user=${username} password=${password}`,
    '[pgbouncer]',
    ...['listen_addr = 127.0.0.1', `listen_port = ${port}`, 'unix_socket_dir =', 'query_wait_timeout = 10'],
    ...['auth_type = scram-sha-256', `auth_file = ${join(folder, 'users')}`],
  ];
  writeFileSync(join(folder, 'users'), `"${username}" "${password}"\n"${STEPS.username}" "${STEPS.password}"\n`);
  writeFileSync(join(folder, 'pgbouncer.ini'), `${settings.join('\n')}\n`);
  // It refuses to run as root.
  const asNobody = ['--user', '--map-user=65534', '--map-group=65534'];
  pooler = execa('unshare', [...asNobody, 'pgbouncer', join(folder, 'pgbouncer.ini')], { reject: false });
  let log = '';
  pooler.stderr!.on('data', (chunk) => (log += chunk));
  await Promise.race([eventually(() => log.includes('process up')), pooler]);
  expect(log).toContain('process up');
});

afterAll(async () => {
  pooler.kill('SIGKILL');
  await Promise.all([pooler, servers.stop()]);
});

it('migrates through a pool of one connection', async () => {
  await withDatabase(through('narrow'), (database) => database.migrate());
  await withDatabase(through('narrow'), async (database) => {
    await ensureReadModels(database);
    expect([await database.unknownMigrations(), await query(database, 'SELECT FROM runs')]).toEqual([[], []]);
  });
});

it.each(['session', 'transaction'])('keeps holders of one lock apart in %s mode', async (mode) => {
  expect(await checkDatabase(through(`${mode}_mode`))).toMatch(/^\d+/);
  const order: string[] = [];
  const hold = () =>
    withDatabase(through(`${mode}_mode`), (database) =>
      database.exclusively('relay', async () => order.push('in') && order.push(await sleep(50, 'out'))),
    );
  await Promise.all([hold(), hold(), hold()]);
  expect(order.join(' ')).toBe('in out in out in out');
});

it('refuses statement mode, and names the modes that work', async () => {
  await expect(checkDatabase(through('statement_mode'))).rejects.toThrow(/pool_mode.*transaction or session/);
});

it('tells whether what one client sets in its session would reach another', async () => {
  const urls = [servers.databaseUrl, through('session_mode'), through('transaction_mode')];
  expect(await Promise.all(urls.map(sharesSessions))).toEqual([false, false, true]);
});

it("gives the SQL reader the pooler's name for the database, and nothing of the owner's login", async () => {
  const owners = `${through('session_mode')}?application_name=owner`;
  const reader = await withDatabase(owners, (database) => issueSqlReader(database, owners, async () => undefined));
  expect(reader?.url).toMatch(/^postgres:\/\/127[.\d:]+\/session_mode\?user=andon_audit_\w+&password=\w+$/);
});

describe('the role of step services', () => {
  it('works once the pooler knows it', async () => {
    const url = await artifactRoleUrl(through('transaction_mode'), through('transaction_mode', STEPS));
    await expect(checkStepRole(url)).resolves.toBeUndefined();
  });

  it("keeps the pooler's name for the database, and says what to do about a login that it does not know", async () => {
    const url = await artifactRoleUrl(through('transaction_mode'));
    expect(new URL(url).pathname).toBe('/transaction_mode');
    await expect(checkStepRole(url)).rejects.toThrow(/ANDON_STEP_DATABASE_URL.*auth_file/);
  });

  it('is refused where the pooler signs everyone in as the owner', async () => {
    await expect(checkStepRole(through('forced', STEPS))).rejects.toThrow(/can reach the event log/);
  });
});
