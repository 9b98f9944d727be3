import { Excerpt } from '../reports/excerpt';
import type { JournalEntry } from '../reports/journal';
import type { TestCase } from '../reports/test-report';
import type { OnLine } from '../reports/wrapper';

/** What `go doc test2json` and `go help buildjson` describe. */
interface Event {
  Action?: string;
  Package?: string;
  Test?: string;
  Output?: string;
  ImportPath?: string;
  FailedBuild?: string;
}

interface Package {
  running: Map<string, Excerpt>;
  /** Held until the package ends. A test may run others by `testing.RunTests`, and expect them to fail. */
  failures: { entry: JournalEntry; shown: string }[];
  output: Excerpt;
  lastLine: string;
  panic?: string;
  /** The test binary's own, which it prints only after its last test. */
  verdict?: 'PASS' | 'FAIL';
  isOver?: boolean;
}

export interface Listener {
  /** How the command asked for its output. */
  format: 'plain' | 'verbose' | 'json';
  print: OnLine;
  record(entry: JournalEntry): void;
  fileOfTest(importPath: string, test: string): string | undefined;
  fileInMessage(message: string): string | undefined;
}

const STATUSES: Partial<Record<string, TestCase['status']>> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const NOTABLE = /^\s+\S+\.go:\d+: |^(panic|fatal error): |DATA RACE/;
const FRAMING = /^\s*(=== (RUN|PAUSE|CONT|NAME) |--- (PASS|FAIL|SKIP): )/;
const NOT_BUILT = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/;
/** In a subtest that is named after a pointer, this differs on each run. */
const ADDRESS = /0x[\da-f]{10,12}(?![\da-f])/g;
const UNFINISHED = 'The process ended before this test did.';

/** Turns the output of `go test -json` into results, and into the output that the command asked for. */
export class TestEvents {
  isPartial = false;
  /** A package has given its result. */
  hasResults = false;
  /** Before Go 1.24, the compiler's messages are no events. */
  readonly errors = new Excerpt(/\.go:\d+/);
  private readonly packages = new Map<string, Package>();
  private readonly builds = new Map<string, Excerpt>();
  private readonly notBuilt = new Set<string>();

  constructor(private readonly listener: Listener) {}

  add(line: string): void {
    const { format, print } = this.listener;
    const event = parse(line);
    if (format === 'json' || !event) print(line);
    if (!event) return this.failBuild(NOT_BUILT.exec(line)?.[1], this.errors);

    const text = event.Output?.replace(/\n$/, '');
    if (text !== undefined && (format === 'verbose' || (format === 'plain' && event.ImportPath))) print(text);
    if (event.ImportPath && text !== undefined) {
      this.builds.set(event.ImportPath, this.builds.get(event.ImportPath) ?? new Excerpt());
      this.builds.get(event.ImportPath)?.add(text);
    }
    if (!event.Package) return;

    const state = this.stateOf(event.Package);
    const status = STATUSES[event.Action ?? ''];
    // Where a test ends its process with 0, Go gives the package's "ok" and "pass" as that test's.
    state.isOver ||= text?.startsWith(`ok  \t${event.Package}\t`) ?? false;
    const test = state.isOver ? undefined : event.Test;
    if (text !== undefined) this.addOutput(state, test, text);
    else if (test && event.Action === 'run') this.startTest(event.Package, test);
    else if (test && status) this.endTest(event.Package, test, status);
    else if (status) this.endPackage(event.Package, status, event.FailedBuild);
  }

  /** Packages are left open where Go itself was ended. */
  end(): void {
    for (const name of [...this.packages.keys()]) this.endPackage(name, 'failed');
  }

  private stateOf(name: string): Package {
    const known = this.packages.get(name);
    if (known) return known;
    const output = new Excerpt(NOTABLE);
    const state: Package = { running: new Map(), failures: [], output, lastLine: '' };
    this.packages.set(name, state);
    return state;
  }

  private addOutput(state: Package, test: string | undefined, text: string): void {
    if (/^(panic|fatal error): /.test(text)) state.panic ??= text;
    if (FRAMING.test(text)) return;
    state.lastLine = text;
    if (!test && (text === 'PASS' || text === 'FAIL')) state.verdict = text;
    else (state.running.get(test ?? '') ?? state.output).add(text);
  }

  private startTest(importPath: string, name: string): void {
    this.stateOf(importPath).running.set(name, new Excerpt(NOTABLE));
    this.listener.record({ event: 'enter', name, file: this.listener.fileOfTest(importPath, name) });
  }

  private endTest(importPath: string, name: string, status: TestCase['status'], note?: string): void {
    const { running, failures } = this.stateOf(importPath);
    const output = [running.get(name)?.text, note].filter(Boolean).join('\n');
    running.delete(name);
    const file = this.listener.fileOfTest(importPath, name);
    const message = status === 'passed' ? undefined : output.replace(/^ {4}/gm, '') || undefined;
    const entry = { event: status, id: `${importPath}::${name.replace(ADDRESS, '0x…')}`, name, file, message };
    if (status === 'failed') failures.push({ entry, shown: `--- FAIL: ${name}${output && '\n'}${output}` });
    else this.listener.record(entry);
  }

  private endPackage(name: string, status: TestCase['status'], failedBuild?: string): void {
    const { running, output, lastLine, panic, verdict, failures } = this.stateOf(name);
    const unfinished = [...running.keys()];
    for (const test of unfinished) this.endTest(name, test, 'failed', UNFINISHED);
    for (const { entry, shown } of verdict === 'PASS' ? [] : failures) {
      this.printPlain(shown);
      this.listener.record(entry);
    }
    const hasFailures = verdict !== 'PASS' && failures.length > 0;
    this.printPlain(status === 'failed' ? output.text : lastLine);
    this.packages.delete(name);
    this.hasResults = true;

    if (failedBuild || NOT_BUILT.test(lastLine)) return this.failBuild(name, this.builds.get(failedBuild ?? ''));
    const endedEarly = status !== 'skipped' && (!verdict || unfinished.length > 0) && !hasNoTests(lastLine);
    this.isPartial ||= endedEarly;
    // TestMain may fail a package whose tests all passed.
    if (!endedEarly && (status !== 'failed' || hasFailures)) return;
    const cause = endedEarly ? 'The test process ended before its tests did.' : 'The package failed outside its tests.';
    const message = [cause, output.text.includes(panic ?? '') ? '' : panic, output.text].filter(Boolean).join('\n');
    this.listener.record({ event: 'broken', name, message });
  }

  private failBuild(name: string | undefined, output: Excerpt = this.errors): void {
    if (!name || this.notBuilt.has(name)) return;
    this.notBuilt.add(name);
    this.hasResults = true;
    const message = output.text || 'The package could not be built.';
    this.listener.record({ event: 'broken', name, file: this.listener.fileInMessage(message), message });
  }

  private printPlain(text: string): void {
    if (this.listener.format === 'plain' && text) this.listener.print(text);
  }
}

/** With `-cover`, a package without test files passes, and has only its coverage to say. */
const hasNoTests = (lastLine: string): boolean => /^\t\S+\t+coverage: |\[no test files\]$/.test(lastLine);

function parse(line: string): Event | undefined {
  try {
    return line.startsWith('{') ? (JSON.parse(line) as Event) : undefined;
  } catch {
    return undefined;
  }
}
