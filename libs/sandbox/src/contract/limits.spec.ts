import { statSync } from 'node:fs';
import { join } from 'node:path';
import { stepIn } from '../../test/fixture';
import { SANDBOX_ADAPTERS } from '../adapters/adapters';
import { MB } from '../limits/limit';

describe.each(SANDBOX_ADAPTERS)('$name', (adapter) => {
  const createStep = (settings?, hostEnv?) => stepIn(adapter, settings, hostEnv);
  const fill = (path: string, mb: number) => `head -c ${mb * MB} /dev/zero >${path}`;
  const stoppedAt = (limit: string, setting: string) => ({
    exitCode: 137,
    limit,
    timedOut: false,
    stderr: expect.stringContaining(`\`sandbox.limits.${setting}\``),
  });

  describe('the disk limit', () => {
    const step = () => createStep({ limits: { diskMb: 20 } });

    it('lets a command below it pass', async () => {
      expect(await step().run(`${fill('a', 15)}; sleep 1.2`)).toMatchObject({ exitCode: 0, stderr: '' });
    });

    it('cuts off one endless file', async () => {
      const { run, workspace } = step();
      expect(await run('cat /dev/zero >a')).toMatchObject(stoppedAt('disk', 'diskMb'));
      expect(statSync(join(workspace, 'a')).size).toBeLessThanOrEqual(21 * MB);
    });

    it.each([
      ['are spread over its folders', `${fill('a', 8)}; ${fill('/tmp/a', 8)}; ${fill('/dev/shm/a', 8)}`],
      ['lie in an unreadable folder', `mkdir d; ${fill('d/a', 15)}; ${fill('d/b', 15)}; chmod 0 d`],
      ['are deleted and still open', `exec 5>a 6>b; rm a b; ${fill('&5', 15)}; ${fill('&6', 15)}`],
    ])('stops a command whose files %s', async (_, script) => {
      expect(await step().run(`${script}; sleep 50`)).toMatchObject(stoppedAt('disk', 'diskMb'));
    });

    it("counts a step's earlier commands, and lets a later one clear up", async () => {
      const { run } = step();
      await run(fill('a', 15));
      expect(await run(`${fill('b', 15)}; sleep 50`)).toMatchObject({ limit: 'disk' });
      expect(await run('sleep 0.3; rm b')).toMatchObject({ exitCode: 0 });
    });

    it.each(['/etc', '/dev', '/dev/shm', '/usr/src'])('also holds for %s', async (at) => {
      const { exitCode } = await step().run(`${fill(`${at}/a`, 15)} && ${fill(`${at}/b`, 15)} && sleep 50`);
      expect(exitCode).not.toBe(0);
    });
  });

  describe('the memory limit', () => {
    const hold = (mb: number) => `node -e 'const a = Buffer.alloc(${mb * MB}, 1); setTimeout(() => a, 50_000)'`;
    const step = () => createStep({ limits: { memoryMb: 200 } });

    it('stops processes that pass it together', async () => {
      expect(await step().run(`${hold(120)} & ${hold(120)}`)).toMatchObject(stoppedAt('memory', 'memoryMb'));
    });

    it('counts shared memory once', async () => {
      const script = "a=$(head -c 20000000 /dev/zero | tr '\\0' a); for i in $(seq 15); do (sleep 1; :) & done; wait";
      expect(await step().run(script)).toMatchObject({ exitCode: 0 });
    });

    it('is named when one request is far beyond it', async () => {
      const { exitCode, stderr } = await step().run(hold(2000));
      expect(exitCode).not.toBe(0);
      expect(stderr).toContain('`sandbox.limits.memoryMb`');
    });
  });

  it('stops a command with too many processes, and not one with fewer', async () => {
    const { run } = createStep({ limits: { processes: 30 } });
    const spawn = (count: number, seconds: number) => `for i in $(seq ${count}); do sleep ${seconds} & done; wait`;
    expect(await run(spawn(20, 0.5))).toMatchObject({ exitCode: 0 });
    expect(await run(spawn(40, 50))).toMatchObject(stoppedAt('processes', 'processes'));
  });
});
