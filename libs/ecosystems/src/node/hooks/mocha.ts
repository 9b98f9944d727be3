import type EventEmitter from 'node:events';
import { isAsking, stopAsking } from './environment';
import { describeError, openJournal, type Write } from './journal';
import { onModule } from './modules';
import { fileOf, namePattern, request, wantsFile, wantsTest } from './request';

interface Runnable {
  type?: string;
  file?: string;
  title: string;
  parent?: Runnable;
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
  loadFiles: (this: Mocha, ...all: unknown[]) => void;
  /** Since Mocha 7.1. */
  loadFilesAsync?: (this: Mocha, ...all: unknown[]) => Promise<void>;
  run: (this: Mocha, done?: (...all: unknown[]) => void) => EventEmitter & { total: number };
}

/** Mocha 3 has no `titlePath`. */
const titlesOf = (test: Runnable): string[] =>
  test.titlePath?.() ?? (test.parent ? [...titlesOf(test.parent), test.title] : []);
const nameOf = (test: Runnable): string => titlesOf(test).join(' > ');
const placeOf = (test: Runnable): { name: string; file?: string } => ({
  name: nameOf(test),
  file: test.file ? fileOf(test.file) : undefined,
});

interface Session {
  mocha: Mocha;
  write: Write;
  end(isPartial: boolean): void;
}

/** From the loading of the test files until their end. A Mocha that a test makes meanwhile is left alone. */
let session: Session | undefined;

function sessionOf(mocha: Mocha): Session | undefined {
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

/** Leaves one file at a time in `mocha.files`, to know which is broken. Each step gives what to do if its loading throws. */
function* eachFile(own: Session): Generator<(error: unknown) => void> {
  const { mocha } = own;
  const { files } = mocha;
  try {
    // Without files, a call still tells `run` that they are loaded.
    for (const path of [undefined, ...files]) {
      mocha.files = path ? [path] : [];
      yield (error) => {
        const file = fileOf(path ?? '.');
        if (wantsFile(file)) own.write({ event: 'broken', file, message: describeError(error) });
        if (request().only) return;
        own.end(true);
        throw error;
      };
    }
  } finally {
    mocha.files = files;
  }
}

function listen(prototype: Mocha): void {
  const { loadFiles, loadFilesAsync, run } = prototype;

  if (loadFilesAsync)
    prototype.loadFilesAsync = async function (...all) {
      const own = sessionOf(this);
      if (!own) return loadFilesAsync.apply(this, all);
      for (const onError of eachFile(own)) await loadFilesAsync.apply(this, all).catch(onError);
    };

  // `run` calls this, if the files are not loaded yet.
  prototype.loadFiles = function (...all) {
    const own = session?.mocha === this && all.length === 0 ? session : undefined;
    if (!own) return loadFiles.apply(this, all);
    for (const onError of eachFile(own)) {
      try {
        loadFiles.call(this);
      } catch (error) {
        onError(error);
      }
    }
    if (request().only) narrow(this);
  };

  prototype.run = function (done) {
    const own = sessionOf(this);
    if (!own) return run.call(this, done);
    if (request().only) narrow(this);
    const runner = run.call(this, (...all) => {
      // An old Mocha without a test ends before anything can listen.
      if (session === own) own.end(false);
      done?.(...all);
    });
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
    if (prototype && 'loadFiles' in prototype) listen(prototype);
  });
}
