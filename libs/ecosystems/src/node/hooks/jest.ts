import { stopAsking } from './environment';
import { describeError, idIn, openJournal, type Write } from './journal';
import { onModule } from './modules';
import { fileOf, namePattern, request, wantsFile, wantsTest } from './request';

interface GlobalConfig {
  reporters?: unknown[];
  testNamePattern?: string;
  listTests?: boolean;
}
interface Configs {
  globalConfig: GlobalConfig;
}
interface TestFile {
  path: string;
  context: { config: { displayName?: string | { name: string } } };
}
interface FileResult {
  testExecError?: unknown;
  failureMessage?: string | null;
  testResults: { ancestorTitles: string[]; title: string; status: string; failureMessages: string[] }[];
}
interface Core {
  SearchSource: { prototype: { getTestPaths: (...all: unknown[]) => Promise<{ tests: TestFile[] }> } };
}

const NARROWED = { passWithNoTests: true, bail: 0, collectCoverage: false, coverageThreshold: undefined };

/** From the search for test files until the last of them has run. */
let run: { write: Write; askAgain: () => void; waiting: number } | undefined;

function finish(): void {
  run?.write({ event: 'end', isPartial: run.waiting > 0 });
  run?.askAgain();
  run = undefined;
}

/** Jest loads this by the path of the bundle, whose default export it is. */
export class JestReporter {
  onRunStart({ numTotalTestSuites }: { numTotalTestSuites: number }): void {
    // --shard leaves out some of what the search found.
    if (run) run.waiting = numTotalTestSuites;
  }

  onTestStart({ path }: TestFile): void {
    run?.write({ event: 'enter', file: fileOf(path) });
  }

  onTestResult({ path, context }: TestFile, { testResults, testExecError, failureMessage }: FileResult): void {
    if (!run) return;
    run.waiting--;
    const [file, { displayName }] = [fileOf(path), context.config];
    const project = typeof displayName === 'object' ? displayName.name : displayName;
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      const name = [...ancestorTitles, title].join(' > ');
      const event = status === 'passed' || status === 'failed' ? status : 'skipped';
      const message = failureMessages.map((stack) => describeError({ stack })).join('\n');
      if (event !== 'skipped' || wantsTest(file, name))
        run.write({ event, id: idIn(project, file, name), name, file, message });
    }
    if (testExecError) run.write({ event: 'broken', file, message: failureMessage ?? describeError(testExecError) });
  }

  onRunComplete(): void {
    finish();
  }
}

function watchSearch({ SearchSource: { prototype } }: Core): void {
  const { getTestPaths } = prototype;
  prototype.getTestPaths = async function (...all) {
    const found = await getTestPaths.apply(this, all);
    if ((all[0] as GlobalConfig).listTests) return found;
    run ??= { write: openJournal('jest', { isolates: true }), askAgain: stopAsking(), waiting: 0 };
    const tests = found.tests.filter(({ path }) => wantsFile(fileOf(path)));
    run.waiting += tests.length;
    return { ...found, tests };
  };
  // Jest calls no reporter where it finds no file.
  process.on('exit', () => run?.waiting === 0 && finish());
}

function withReporter(configs: Configs): Configs {
  const { globalConfig } = configs;
  const reporters = [...(globalConfig.reporters ?? [['default', {}]]), [__filename, {}]];
  const narrowing = request().only && { ...NARROWED, testNamePattern: namePattern(globalConfig.testNamePattern) };
  return { ...configs, globalConfig: Object.freeze({ ...globalConfig, ...narrowing, reporters }) };
}

/** Changes the settings once Jest has read them, as `--reporters` would replace the project's own. */
export function watchJest(): void {
  onModule(/\/@jest\/core\/build\/(index|jest)\.js$/, ({ exports }) => watchSearch(exports as Core));
  onModule(/\/jest-config\/build\/index\.js$/, (module) => {
    const original = module.exports as { readConfigs(...all: unknown[]): Configs | Promise<Configs> };
    const readConfigs = (...all: unknown[]): Configs | Promise<Configs> => {
      const configs = original.readConfigs(...all);
      return 'then' in configs ? configs.then(withReporter) : withReporter(configs);
    };
    const descriptors = Object.getOwnPropertyDescriptors(original);
    module.exports = Object.defineProperties(
      {},
      { ...descriptors, readConfigs: { value: readConfigs, enumerable: true } },
    );
  });
}
