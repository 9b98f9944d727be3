import type EventEmitter from 'node:events';
import { isAsking, stopAsking } from './environment';
import { describeError, openJournal, type Write } from './journal';
import { onModule } from './modules';
import { fileOf, namePattern, request, wantsFile, wantsTest } from './request';

interface Runnable {
  type?: string;
  file?: string;
  title: string;
  titlePath?(): string[];
}
interface Suite extends EventEmitter {
  tests: Runnable[];
  suites: Suite[];
  bail(enabled?: boolean): unknown;
}
interface Mocha {
  files: string[];
  suite: Suite;
  options: { parallel?: boolean; grep?: RegExp; invert?: boolean; bail?: boolean; failZero?: boolean };
  loadFilesAsync: (this: Mocha, ...all: unknown[]) => Promise<void>;
  run: (this: Mocha, ...all: unknown[]) => EventEmitter & { total: number };
}

const nameOf = (test: Runnable): string => (test.titlePath?.() ?? [test.title]).join(' > ');
const placeOf = (test: Runnable): { name: string; file?: string } => ({
  name: nameOf(test),
  file: test.file ? fileOf(test.file) : undefined,
});

/** From the loading of the test files until their end. A Mocha that a test makes meanwhile is left alone. */
let session: { mocha: Mocha; write: Write; end(isPartial: boolean): void } | undefined;

function sessionOf(mocha: Mocha): typeof session {
  if (!session && isAsking()) {
    const [write, askAgain] = [openJournal('mocha'), stopAsking()];
    const end = (isPartial: boolean): void => {
      write({ event: 'end', isPartial });
      askAgain();
      session = undefined;
    };
    session = { mocha, write, end };
    mocha.suite.on('pre-require', (_, path: string) => write({ event: 'enter', file: fileOf(path) }));
  }
  return session?.mocha === mocha ? session : undefined;
}

function prune(suite: Suite): void {
  suite.bail(false);
  suite.tests = suite.tests.filter((test) => !test.file || wantsTest(fileOf(test.file), nameOf(test)));
  suite.suites.forEach(prune);
}

/** Files share one process, and any may hold a hook that the others need. So all are loaded, except under --parallel. */
function narrow(mocha: Mocha): void {
  const { options } = mocha;
  Object.assign(options, { bail: false, failZero: false });
  prune(mocha.suite);
  if (!options.parallel) return;
  mocha.files = mocha.files.filter((path) => wantsFile(fileOf(path)));
  const pattern = options.invert ? undefined : namePattern(options.grep?.source);
  if (pattern) options.grep = new RegExp(pattern);
}

function listen(prototype: Mocha): void {
  const { loadFilesAsync, run } = prototype;

  prototype.loadFilesAsync = async function (...all) {
    const own = sessionOf(this);
    if (!own) return loadFilesAsync.apply(this, all);
    const { files } = this;
    // One at a time, to know which is broken. Without files, the call still tells `run` that they are loaded.
    for (const path of [undefined, ...files]) {
      try {
        this.files = path ? [path] : [];
        await loadFilesAsync.apply(this, all);
      } catch (error) {
        const file = fileOf(path ?? '.');
        if (wantsFile(file)) own.write({ event: 'broken', file, message: describeError(error) });
        if (request().only) continue;
        own.end(true);
        throw error;
      } finally {
        this.files = files;
      }
    }
  };

  prototype.run = function (...all) {
    const own = sessionOf(this);
    if (!own) return run.apply(this, all);
    if (request().only) narrow(this);
    const runner = run.apply(this, all);
    let [results, hasFailure] = [0, false];
    const record = (event: 'passed' | 'failed' | 'skipped', test: Runnable, message?: string): void => {
      results++;
      own.write({ event, ...placeOf(test), message });
    };
    runner.on('test', (test: Runnable) => own.write({ event: 'enter', ...placeOf(test) }));
    runner.on('pass', (test: Runnable) => record('passed', test));
    runner.on('pending', (test: Runnable) => record('skipped', test));
    runner.on('fail', (test: Runnable, error: unknown) => {
      hasFailure = true;
      if (test.type === 'test') record('failed', test, describeError(error));
      else own.write({ event: 'broken', ...placeOf(test), message: describeError(error) });
    });
    // First, as a listener of Mocha's own may end the process.
    return runner.prependOnceListener('end', () =>
      own.end(hasFailure && (results < runner.total || Boolean(this.options.parallel && this.options.bail))),
    );
  };
}

export function watchMocha(): void {
  onModule(/\/lib\/mocha\.c?js$/, ({ exports }) => {
    const { prototype } = Object(exports) as { prototype?: Mocha };
    if (prototype && 'loadFilesAsync' in prototype) listen(prototype);
  });
}
