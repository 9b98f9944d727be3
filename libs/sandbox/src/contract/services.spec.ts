import { writeFiles } from '@andon/testing';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stepIn } from '../../test/fixture';
import { POSTGRES_MOUNTS, SQL_CLIENT } from '../../test/postgres';
import { SANDBOX_ADAPTERS } from '../adapters/adapters';

describe.each(SANDBOX_ADAPTERS)('$name', (adapter) => {
  const createStep = (settings?, hostEnv?) => stepIn(adapter, settings, hostEnv);
  const idle = (before: string) => `${before}; while :; do sleep 0.05; done`;

  it('starts services in order, and keeps their output apart from that of the command', async () => {
    const services = [
      { start: idle('echo noise; sleep 0.2; echo one >/tmp/one'), ready: 'test -s /tmp/one' },
      { start: idle('cp /tmp/one /tmp/two'), ready: 'test -s /tmp/two' },
    ];
    const result = await createStep().run('cat /tmp/two -; exit 3', { services }, { stdin: 'input' });
    expect(result).toMatchObject({ exitCode: 3, stdout: 'one\ninput', stderr: '' });
  });

  it("does not count the wait for a service as the command's time", async () => {
    const services = [{ start: idle('sleep 2; touch /tmp/up'), ready: 'test -e /tmp/up' }];
    const result = await createStep().run('echo ran; sleep 60', { services }, { timeoutMs: 1500 });
    expect(result).toMatchObject({ stdout: 'ran\n', timedOut: true });
  });

  it('asks a daemon to end, and ends one that will not', async () => {
    const { run, workspace } = createStep();
    const daemon = (name: string, onSignal: string) => ({
      start: `setsid sh -c '${idle(`trap "${onSignal}" TERM; touch ${name}`)}' &`,
      ready: `test -e ${name}`,
    });
    const services = [daemon('polite', 'echo ended >polite; exit'), daemon('deaf', '')];
    expect(await run('true', { services })).toMatchObject({ exitCode: 0, timedOut: false });
    expect(readFileSync(join(workspace, 'polite'), 'utf8')).toBe('ended\n');
  });

  it.each([
    [
      'is never ready',
      idle('echo the log'),
      'echo not yet; false',
      /after 1 seconds.*serviceSeconds[^]*the log[^]*not yet/,
    ],
    ['has a check that hangs', idle('echo the log'), 'sleep 100', /after 1 seconds[^]*the log/],
    ['fails to start', 'echo the log; exit 4', 'false', /exit code 4[^]*the log/],
  ])('fails the command with the log of a service that %s', async (_, start, ready, message) => {
    const { run } = createStep({ limits: { serviceSeconds: 1 } });
    const result = await run('echo ran', { services: [{ start, ready }] });
    expect(result).toMatchObject({ exitCode: 125, stdout: '', stderr: expect.stringMatching(message) });
  });

  describe('PostgreSQL', () => {
    const query = (sql: string) => `node sql.js '${sql}'`;
    const ready = query('select 1');

    function createDatabaseStep() {
      const step = createStep({ mounts: POSTGRES_MOUNTS });
      writeFiles(step.workspace, { 'sql.js': SQL_CLIENT });
      return step;
    }

    it('keeps its data and starts again, after a command that ended and after one that was killed', async () => {
      const { run } = createDatabaseStep();
      const start = '[ -d $PGDATA ] || initdb --no-sync; setsid postgres -F &';
      const around = { env: { PGDATA: '/workspace/data' }, services: [{ start, ready }] };
      expect(await run(query('create table a as select 7'), around)).toMatchObject({ exitCode: 0 });
      expect(await run('sleep 60', around, { timeoutMs: 100 })).toMatchObject({ timedOut: true });
      expect(await run(query('select * from a'), around)).toMatchObject({ stdout: '7\n', stderr: '' });
    });

    it('starts again with a command that needs an empty folder in /tmp', async () => {
      const { run } = createDatabaseStep();
      const around = {
        env: { PGDATA: '/tmp/data' },
        services: [{ start: 'initdb --no-sync && exec postgres -F', ready }],
      };
      await run('echo kept >/tmp/mine', around);
      expect(await run(`${query('select 1')}; cat /tmp/mine`, around)).toMatchObject({ stdout: '1\nkept\n' });
    });
  });

  it('gives a service no process id that a killed one may have left in a file', async () => {
    const { run } = createStep();
    const start = idle('[ $$ -gt "$(cat pid || echo 0)" ] || exit 1; echo $$ >pid; touch /dev/shm/up');
    const services = [{ start, ready: 'test -e /dev/shm/up' }];
    for (const _ of [1, 2, 3])
      expect(await run('sleep 60', { services }, { timeoutMs: 50 })).toMatchObject({ timedOut: true });
  });
});
