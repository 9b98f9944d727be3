import { createHook } from 'node:async_hooks';
import EventEmitter from 'node:events';
import { isAsking, stopAsking } from './environment';
import { describeError, openJournal, type Write } from './journal';
import { fileOf, request, wantsFile, wantsTest } from './request';

interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  skip?: boolean | string;
  todo?: boolean | string;
  details?: { type?: string; error?: { failureType?: string; cause?: unknown } };
}

/** Node's own record of a test. It is touched only to narrow a run. */
interface Test {
  name: string;
  parent: Test | null;
  loc?: { file?: string };
  fn: unknown;
  skip(message: string): void;
  start: (this: Test) => unknown;
}

const LEFT_OUT = 'Left out by Andon';

/** Node has no way to add a reporter that leaves the others as they are, so this listens where all of them do. */
function onFirstStream(listen: (stream: EventEmitter) => void): void {
  const emitter = EventEmitter as unknown as { init: (this: EventEmitter, ...all: unknown[]) => void };
  const { init } = emitter;
  let isFirst = true;
  emitter.init = function (...all) {
    init.apply(this, all);
    if (!isFirst || this.constructor?.name !== 'TestsStream') return;
    isFirst = false;
    listen(this);
  };
}

/** Calls back with the first test below the root, while it is being made. The root has been made by now. */
function onFirstTest(found: (test: Test) => void): void {
  const hook = createHook({
    init(_id, type, _trigger, resource) {
      if (type !== 'Test') return;
      hook.disable();
      found(resource as Test);
    },
  }).enable();
}

/** `--test-name-pattern` means something else in each release, and would override the project's own. */
function skipUnwanted(first: Test, fileFor: (path?: string) => string): void {
  let prototype = Object.getPrototypeOf(first) as Test;
  while (prototype.constructor.name !== 'Test') prototype = Object.getPrototypeOf(prototype) as Test;
  const { start } = prototype;
  prototype.start = function () {
    const chain: Test[] = [this];
    for (let test = this.parent; test?.parent; test = test.parent) chain.unshift(test);
    const kinds = chain.map((test) => test.constructor.name);
    const isOutermost = this.parent && kinds.pop() !== 'Suite' && kinds.every((kind) => kind === 'Suite');
    if (isOutermost && !wantsTest(fileFor(chain[0]?.loc?.file), chain.map(({ name }) => name).join(' > '))) {
      this.fn = () => undefined;
      this.skip(LEFT_OUT);
    }
    return start.call(this);
  };
}

/** Each process that holds tests keeps a journal: one that `node --test` starts for a file, or a file run by itself. */
export function watchNodeTest(): void {
  const entry = process.argv[1] ?? '[eval]';
  const isChild = process.env.NODE_TEST_CONTEXT !== undefined;
  const fileFor = (path = entry): string => fileOf(isChild ? entry : path);
  const state = { open: 0, results: 0, hasFailure: false, isFinished: false, isIdle: false, crash: '' };
  let write: Write | undefined;

  function begin(): void {
    stopAsking();
    const journal = (write = openJournal('node-test', isChild ? { file: fileFor() } : {}));
    process.on('uncaughtExceptionMonitor', (error) => (state.crash ||= describeError(error)));
    process.once('beforeExit', () => (state.isIdle = true));
    process.on('exit', (code) => {
      // To call exit after the last test is a usual way to be rid of open handles.
      const isComplete = state.isFinished || (state.open <= 0 && (state.isIdle || state.results > 0));
      const isUnexplained = code !== 0 && !state.hasFailure;
      const message = state.crash || `The process ended with exit code ${code}, and no test had failed.`;
      if (isUnexplained && (isComplete || state.crash)) journal({ event: 'broken', file: fileFor(), message });
      if (isComplete || (isUnexplained && state.crash)) journal({ event: 'end', isPartial: state.open > 0 });
    });
  }

  function listen(stream: EventEmitter): void {
    const path: TestEvent[] = [];
    const record = (hasPassed: boolean) => (event: TestEvent) => {
      const { nesting, skip, todo, details: { type, error } = {} } = event;
      state.open--;
      if (skip === LEFT_OUT) return void state.results++;
      const chain = [...path.slice(0, nesting), event];
      const file = fileFor(chain[0]?.file);
      const name = chain.map((test) => test.name).join(' > ');
      // A failure of its subtests is theirs.
      const hasFailed = !hasPassed && error?.failureType !== 'subtestsFailed';
      const message = hasFailed ? describeError(error?.cause ?? error) : undefined;
      const reason = skip ?? todo ?? false;
      state.results++;
      state.hasFailure ||= hasFailed && reason === false;
      if (reason !== false) {
        if (type !== 'suite') write?.({ event: 'skipped', name, file, message: reason === true ? null : reason });
      } else if (message === undefined) {
        if (type !== 'suite') write?.({ event: 'passed', name, file });
      } else if (name.includes(entry) || name === '<root>') write?.({ event: 'broken', file, message });
      else if (type === 'suite' && error?.failureType === 'testCodeFailure')
        write?.({ event: 'broken', name, file, message });
      else write?.({ event: 'failed', name, file, message });
    };
    stream.on('test:enqueue', () => state.open++);
    stream.on('test:dequeue', ({ name, file }: TestEvent) => write?.({ event: 'enter', name, file: fileFor(file) }));
    stream.on('test:start', (event: TestEvent) => (path[event.nesting] = event));
    stream.on('test:pass', record(true)).on('test:fail', record(false));
    stream.on('test:plan', ({ nesting }: TestEvent) => (state.isFinished ||= nesting === 0));
  }

  if (isChild && !wantsFile(fileFor())) process.exit(0);
  if (isChild) begin();
  onFirstStream((stream) => {
    // A test of another runner uses node:test.
    if (!write && !isAsking()) return;
    if (!write) openJournal('node-test')({ event: 'end' });
    listen(stream);
    onFirstTest((test) => {
      // This process only starts the files' processes.
      if (test.constructor.name === 'FileTest') return;
      if (!write) begin();
      if (request().only) skipUnwanted(test, fileFor);
    });
  });
}
