import Module from 'node:module';
import { isAsking, stopAsking } from './environment';
import { describeError, idIn, openJournal, type Write } from './journal';
import { fileOf, namePattern, request, wantsFile, wantsTest } from './request';

interface Task {
  name: string;
  mode: string;
  tasks?: Task[];
  result?: { state: string; errors?: { diff?: string }[] };
}
interface FileTask extends Task {
  filepath: string;
  projectName?: string;
}
/** Before Vitest 2.1, a project and a path. */
type Specification = { moduleId?: string; 1?: string };
interface Isolation {
  isolate?: boolean;
  singleFork?: boolean;
  singleThread?: boolean;
  poolOptions?: Record<string, Isolation | undefined>;
}
interface Vitest {
  projects?: { config: Isolation }[];
  mode?: string;
  isCancelling?: boolean;
  config: Isolation & {
    testNamePattern?: RegExp;
    passWithNoTests?: boolean;
    bail?: number;
    coverage: { thresholds?: unknown };
  };
  configOverride: { testNamePattern?: RegExp };
  state: { getFiles(): FileTask[]; getUnhandledErrors(): { VITEST_TEST_PATH?: string }[] };
  start: (this: Vitest, ...all: unknown[]) => Promise<unknown>;
  runFiles: (this: Vitest, files: Specification[], ...rest: unknown[]) => Promise<unknown>;
  report: (this: Vitest, event: string, ...all: unknown[]) => Promise<unknown>;
}

const KEY = 'andon.vitest';
/** Hands over the class, which no release exports in a place that is loaded before it is used. */
const LOADER = `export async function load(url, context, next) {
  const loaded = await next(url, context);
  if (!url.includes('/vitest/dist/') || !/^(class Vitest|var Vitest = class)\\b/m.test(loaded.source)) return loaded;
  return { ...loaded, source: loaded.source + '\\n;globalThis[Symbol.for("${KEY}")]?.(Vitest);' };
}`;

/** Says whether every test in the file has a verdict. */
function record(write: Write, root: FileTask): boolean {
  const [file, project] = [fileOf(root.filepath), root.projectName];
  function visit({ mode, tasks, result }: Task, path: string[]): boolean {
    const name = path.join(' > ');
    const message = result?.errors?.map((error) => `${describeError(error)}\n${error.diff ?? ''}`).join('\n');
    if (tasks) {
      if (message) write({ event: 'broken', name: name || null, file, message });
      return tasks.map((task) => visit(task, [...path, task.name])).every(Boolean);
    }
    const state = result?.state ?? mode;
    const event = state === 'pass' ? 'passed' : state === 'fail' ? 'failed' : 'skipped';
    if (event === 'skipped' && state !== 'skip' && state !== 'todo') return false;
    if (event !== 'skipped' || wantsTest(file, name))
      write({ event, id: idIn(project, file, name), name, file, message });
    return true;
  }
  return visit(root, []);
}

const isolates = ({ isolate, singleFork, singleThread, poolOptions }: Isolation = {}): boolean =>
  isolate !== false && !singleFork && !singleThread && Object.values(poolOptions ?? {}).every(isolates);

function narrow(vitest: Vitest): void {
  const { config, configOverride, runFiles } = vitest;
  const pattern = namePattern(config.testNamePattern?.source);
  if (pattern) configOverride.testNamePattern = config.testNamePattern = new RegExp(pattern);
  Object.assign(config, { passWithNoTests: true, bail: 0 });
  config.coverage.thresholds = undefined;
  vitest.runFiles = function (files, ...rest) {
    const wanted = files.filter((file) => wantsFile(fileOf(file.moduleId ?? file[1] ?? '')));
    return runFiles.call(this, wanted, ...rest);
  };
}

/** Listens where all reporters are called, as `--reporter` would replace the project's own. */
function listen({ prototype }: { prototype: Vitest }): void {
  const { start, report } = prototype;
  prototype.start = async function (...all) {
    if (!isAsking() || this.mode === 'benchmark') return start.apply(this, all);
    const configs = [this, ...(this.projects ?? [])].map(({ config }) => config);
    const [write, askAgain] = [openJournal('vitest', { isolates: configs.every(isolates) }), stopAsking()];
    const recorded = new Set<FileTask>();
    let isPartial = false;
    const recordOnce = (file: FileTask): void => {
      if (!recorded.has(file) && !record(write, file)) isPartial = true;
      recorded.add(file);
    };
    this.report = function (event, ...details) {
      if (event === 'onTestModuleEnd') recordOnce((details[0] as { task: FileTask }).task);
      return report.call(this, event, ...details);
    };
    if (request().only) narrow(this);
    try {
      return await start.apply(this, all);
    } catch (error) {
      if ((error as { code?: string })?.code !== 'VITEST_FILES_NOT_FOUND')
        write({ event: 'broken', message: describeError(error) });
      throw error;
    } finally {
      this.state.getFiles().forEach(recordOnce);
      for (const error of this.state.getUnhandledErrors()) {
        const file = error.VITEST_TEST_PATH && fileOf(error.VITEST_TEST_PATH);
        write({ event: 'broken', file, message: describeError(error) });
      }
      write({ event: 'end', isPartial: isPartial || this.isCancelling });
      askAgain();
    }
  };
}

export function watchVitest(): void {
  if (!/\/vitest(\.mjs|\/[^.]+\.m?js)?$/.test(process.argv[1] ?? '')) return;
  Object.defineProperty(globalThis, Symbol.for(KEY), { value: listen, configurable: true });
  // Node 18.19 brought this.
  (Module as Partial<typeof Module>).register?.(`data:text/javascript,${encodeURIComponent(LOADER)}`);
}
