import type { TestCase, TestReport } from '@andon/ecosystems';
import { testPathTest } from '@andon/guards';
import type { CheckRun } from '../src/checks';
import type { ChangeFacts } from '../src/verdict/change-facts';

export const FILE = 'test/a.test.js';

const withStatus =
  (status: TestCase['status']) =>
  (name: string, file: string | null = FILE, message?: string): TestCase => ({
    ...{ id: `${file}:${name}`, name, runner: 'node-test', status, message },
    file: file ?? undefined,
  });
export const [green, red, skipped] = [withStatus('passed'), withStatus('failed'), withStatus('skipped')];

/** A check that reports these tests, or only an exit code. */
export function checkOf(
  tests: TestCase[] | number,
  {
    broken = [],
    isPartial = false,
    ...more
  }: Partial<CheckRun> & Partial<Pick<TestReport, 'broken' | 'isPartial'>> = {},
): CheckRun {
  const run = { command: 'npm test', durationMs: 1, output: '' };
  if (typeof tests === 'number') return { ...run, exitCode: tests, ...more };
  const exitCode = broken.length > 0 || tests.some(({ status }) => status === 'failed') ? 1 : 0;
  return { ...run, exitCode, report: { tests, broken, isPartial }, ...more };
}

export const suite = (file: string, message = 'Cannot find module') => ({
  name: file,
  file,
  runner: 'node-test',
  message,
});
export const declaring = (...names: string[]) => names.map((name) => `test('${name}', () => {});\n`).join('');
export const edited = (path: string, before?: string, after?: string) => ({ path, previousPath: path, before, after });

export const factsOf = (more: Partial<ChangeFacts> = {}): ChangeFacts => ({
  ...{ files: [edited('src/a.js', 'a', 'b')], basePaths: [FILE], baseTexts: new Map() },
  ...{ isTest: testPathTest(), explained: [], mustPass: [], ...more },
});
