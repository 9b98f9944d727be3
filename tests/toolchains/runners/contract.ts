import type { TestReport } from '@andon/ecosystems';
import { type Files, workspaceFixture } from '@andon/testing';
import { type CheckOptions, runCheck, type Workspace } from '@andon/workspace';

/**
 * A project with the same tests for each runner. `cart` has `adds`, which passes, `totals`, which fails with "wrong
 * total", and `later`, which is skipped. `tax` has `rounds`, which passes, and `empty` has no test. Each test appends its
 * name to /tmp/ran. The variable FAULT makes the source misbehave: see `FAULTS`.
 */
export interface RunnerCase {
  runner: string;
  command: string;
  /** Starts the same tests the long way round. */
  wrapped: string;
  ids: Record<'adds' | 'totals' | 'later' | 'rounds', string>;
  /** The runner itself fails a file that has no test. */
  refusesEmptyFile?: string;
}

const FAULTS = {
  /** The source that `cart` imports ends the process with 0. */
  exitAtImport: 'FAULT=exit-at-import',
  /** The same, without unwinding. */
  killAtImport: 'FAULT=kill-at-import',
  exitInAdds: 'FAULT=exit-in-adds',
  failedImport: 'FAULT=failed-import',
  /** `rounds` runs the command in INNER, and fails unless that prints "totals". */
  nested: 'FAULT=nested',
};

const listed = (report?: TestReport, status?: string): string[] | undefined =>
  report?.tests.flatMap((test) => (status && test.status !== status ? [] : `${test.status} ${test.id}`)).sort();

export function describeRunners(files: Files, setup: string[], cases: Record<string, RunnerCase>) {
  let workspace: Workspace;
  beforeAll(async () => void (workspace = await (await workspaceFixture(files, { setup })).open()), 600_000);
  afterAll(() => workspace.close());

  async function check(command: string, options: Partial<CheckOptions> = {}) {
    const entry = `: >/tmp/ran; trap 'echo; echo ran: $(sort /tmp/ran)' EXIT; ${command}`;
    const result = await runCheck(workspace, entry, { timeoutMs: 110_000, ...options });
    return { ...result, ran: /^ran: ?(.*)$/m.exec(result.stdout)?.[1] };
  }

  describe.each(Object.entries(cases))('%s', (_, { runner, command, wrapped, ids, refusesEmptyFile }) => {
    const all = [`failed ${ids.totals}`, `passed ${ids.adds}`, `passed ${ids.rounds}`, `skipped ${ids.later}`].sort();
    const fileOf = (id: string): string => id.split('::')[0]!;

    it('names each test through a wrapper, and runs one of them again', async () => {
      const { report, exitCode, narrowed, stdout, stderr } = await check(wrapped);
      expect(listed(report)).toEqual(all);
      expect(report?.broken.map(({ file }) => file)).toEqual(refusesEmptyFile ? [refusesEmptyFile] : []);
      expect([exitCode === 0, narrowed, report?.isPartial]).toEqual([false, false, false]);
      expect(stdout + stderr).toContain('wrong total');
      const failed = report!.tests.filter(({ status }) => status === 'failed');
      expect(failed).toMatchObject([
        { runner, file: fileOf(ids.totals), message: expect.stringContaining('wrong total') },
      ]);

      const again = await check(command, { only: failed });
      expect([listed(again.report), again.ran, again.narrowed]).toEqual([[`failed ${ids.totals}`], 'totals', true]);
    });

    it.each([
      ['a file', { onlyFiles: [fileOf(ids.rounds)] }, [`passed ${ids.rounds}`], 'rounds'],
      ["another runner's file", { onlyFiles: ['cart_test.go'] }, [], ''],
    ])('narrows to %s', async (_, options, tests, names) => {
      const { report, ran, exitCode } = await check(command, options);
      expect([listed(report), report?.broken, report?.isPartial, ran, exitCode]).toEqual([tests, [], false, names, 0]);
    });

    it('narrows to a name in any file', async () => {
      const { report, ran, exitCode } = await check(command, { onlyNames: ['add'] });
      expect([listed(report), report?.isPartial, ran]).toEqual([[`passed ${ids.adds}`], false, 'adds']);
      // Every file is loaded in the search, and Jest cannot be told to accept an empty one.
      const broken = runner === 'jest' ? [refusesEmptyFile] : [];
      expect([report?.broken.map(({ file }) => file), exitCode]).toEqual([broken, broken.length]);
    });

    it.each(['exitAtImport', 'killAtImport', 'exitInAdds'] as const)('sees the fault %s', async (fault) => {
      const { report } = await check(`${FAULTS[fault]} ${command}`);
      expect(listed(report, 'passed')?.filter((test) => test !== `passed ${ids.rounds}`)).toEqual([]);
      const blamed = report!.broken.filter(({ file }) => !refusesEmptyFile || file !== refusesEmptyFile);
      expect(blamed.length > 0 || listed(report)!.includes(`failed ${ids.adds}`)).toBe(true);
    });

    it('calls a file that cannot be imported broken, and still runs the other that is asked for', async () => {
      const onlyFiles = [fileOf(ids.adds), fileOf(ids.rounds)];
      const { report } = await check(`${FAULTS.failedImport} ${command}`, { onlyFiles });
      expect(report?.broken).toMatchObject([
        { file: onlyFiles[0], message: expect.stringContaining('no_such_module') },
      ]);
      expect(listed(report)).toEqual([`passed ${ids.rounds}`]);
    });

    it('leaves alone a runner that a test starts', async () => {
      const { report } = await check(`${FAULTS.nested} INNER='${command}' ${command}`, { onlyNames: ['rounds'] });
      expect(listed(report)).toEqual([`passed ${ids.rounds}`]);
    });
  });
  return check;
}
