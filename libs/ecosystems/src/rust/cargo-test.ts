import { posix } from 'node:path';
import { captures } from '../formats/patterns';
import { Excerpt } from '../reports/excerpt';
import type { ToolCall } from '../reports/wrapper';
import { LibtestRun, PANIC, type Result } from './libtest';
import { type CargoWorkspace, docTestsOf, sourceOf, type Target, testOf } from './targets';

const SUMMARY_START = /^test result: /;
const NAMED_TESTS = 20;

interface Binary {
  target: Target;
  /** Unset for doc tests. */
  program?: string;
  cwd?: string;
}

interface Suite extends Binary {
  /** Doc tests may come in two runs. A binary with a harness of its own has none. */
  runs: LibtestRun[];
  output: Excerpt;
  hasFailed?: boolean;
  /** Cargo's words for an end that is no failed test's. */
  crash?: string;
}

interface Message {
  target: Target;
  executable?: string | null;
  manifest_path: string;
}

/** Reads `cargo test`, with cargo's own messages as JSON, which tell the source of each binary. */
export class CargoTestOutput {
  hasStarted = false;
  isPartial = false;
  private readonly binaries = new Map<string, Binary>();
  private suite: Suite | undefined;
  private isBuilt = false;

  constructor(
    private readonly call: Pick<ToolCall, 'files' | 'query' | 'record'>,
    private readonly workspace: CargoWorkspace,
    /** What the command passes to each binary. */
    private readonly testArgs: readonly string[],
  ) {}

  /** Says whether the line is for people. */
  add(line: string): boolean {
    if (!this.isBuilt && line.startsWith('{"reason":')) return this.addMessage(line);
    const binary = this.binaryStartedBy(line);
    if (binary) {
      this.end();
      this.hasStarted = true;
      this.suite = { ...binary, runs: [], output: new Excerpt(PANIC) };
    } else if (this.suite) addTo(this.suite, line);
    return true;
  }

  private addMessage(line: string): false {
    if (line.startsWith('{"reason":"build-finished"')) this.isBuilt = true;
    if (!line.startsWith('{"reason":"compiler-artifact"') || line.includes('"executable":null')) return false;
    const { target, executable: program, manifest_path: manifest } = JSON.parse(line) as Message;
    if (program) this.binaries.set(posix.basename(program), { target, program, cwd: posix.dirname(manifest) });
    return false;
  }

  private binaryStartedBy(line: string): Binary | undefined {
    const [, word, rest = ''] = /(?: {5}(Running)| {3}Doc-tests) (.+)$/.exec(line) ?? [];
    if (!rest) return undefined;
    if (word)
      return captures(rest, /\/([\w-]+-[\da-f]{16})\b/g)
        .map((name) => this.binaries.get(name))
        .find(Boolean);
    const isNamed = ({ name }: Target): boolean => name.replaceAll('-', '_') === rest.replaceAll('-', '_');
    const target = this.workspace.targets.find((one) => one.doctest && isNamed(one));
    return target && { target };
  }

  /** Records the binary that ran last. */
  end(): void {
    if (!this.suite) return;
    const { target, program, cwd, runs, output, hasFailed, crash } = this.suite;
    const { files, query, record } = this.call;
    this.suite = undefined;
    const list = (): string[] =>
      program ? captures(query(['--list', ...this.testArgs], { program, cwd }), /^(.+): (?:test|bench\w*)$/gm) : [];
    const read = runs.map((run) => run.results(list));
    const [results, missing] = [read.flatMap((run) => run.results), read.flatMap((run) => run.missing)];
    const mayLackHarness = /^\s*harness\s*=\s*false/m.test(files.read(`${cwd}/Cargo.toml`));
    const isSilent = program !== undefined && runs.length === 0;
    if (isSilent && mayLackHarness) results.push(wholeBinary(target, hasFailed, output));
    const tests = program
      ? results.map((result) => testOf(result, target, files))
      : docTestsOf(results, this.workspace.root, files);
    for (const test of tests) record(test);

    const unfinished = runs.find(({ isFinished }) => !isFinished);
    const endedEarly = unfinished !== undefined || (isSilent && !mayLackHarness);
    this.isPartial ||= endedEarly;
    if (!endedEarly && (!hasFailed || results.some(({ event }) => event === 'failed'))) return;
    const cause = endedEarly ? 'The test process ended before its tests did.' : 'The process failed outside its tests.';
    const names = missing.length > 0 && `These gave no result: ${missing.slice(0, NAMED_TESTS).join(', ')}`;
    const message = [cause, crash, names, ((unfinished ?? runs.at(-1))?.output ?? output).text]
      .filter(Boolean)
      .join('\n');
    const file = sourceOf(target, files);
    record({ event: 'broken', name: program ? file : `${file} (doc tests)`, file, message });
  }
}

function addTo(suite: Suite, line: string): void {
  const run = suite.runs.at(-1);
  const count = /^running (\d+) tests?$/.exec(line)?.[1];
  const crash = /^ {2}process didn't exit successfully: .*` \((.+)\)$/.exec(line)?.[1];
  if (/error: (doc)?test failed, to rerun pass/.test(line)) suite.hasFailed = true;
  else if (crash) suite.crash = crash;
  else if (count && (!run || (!suite.program && run.isFinished))) {
    suite.runs.push(new LibtestRun(Number(count)));
  } else {
    // Cargo says that a binary failed after all its output, so an earlier such line came from a test.
    if (SUMMARY_START.test(line)) suite.hasFailed = suite.crash = undefined;
    (run ?? suite.output).add(line);
  }
}

/** A binary without Rust's harness is one test. */
const wholeBinary = ({ name }: Target, hasFailed: boolean | undefined, output: Excerpt): Result =>
  hasFailed ? { name, event: 'failed', message: output.text } : { name, event: 'passed' };
