import { Excerpt } from '../reports/excerpt';
import type { JournalEntry } from '../reports/journal';
import type { ToolCall } from '../reports/wrapper';
import { PANIC, withoutHint } from './libtest';
import { type CargoWorkspace, kindOf, type TestEntry, testOf } from './targets';

/** The status ends at a fixed column. A test's output is indented, so that of a nested run does not match. */
const STATUS = /^(?=.{12} \[) *(?:TRY \d+ )?([A-Z][A-Z +/\d-]*?) \[[^\]]*\] (?:\([^)]*\) )?(\S+) +(\S.*)$/;
const PASSED = /^(PASS|LEAK|TMPASS|TIMEOUT-PASS)$/;
const NO_RESULT = /^(START|SLOW|TERMINATING|RETRY|DELAY|SETUP|TRMNTG)/;
const FRAMING = /^ *(std(out|err) ─+|running 1 test|test \S+ \.\.\. FAILED|failures:|test result: .*)?$/;
const SUMMARY = /^ {5}Summary \[[^\]]*\] (\d+)(?:\/(\d+))? tests? run/;

interface Ended {
  test: TestEntry;
  word: string;
  output: Excerpt;
  /** Rust's harness has said that it starts the test, and not yet how it ended. */
  isCutOff: boolean;
}

/**
 * Reads nextest's status lines, each with its test's output below it. Its JUnit file would lack ignored tests, and
 * the project decides where that is written.
 */
export class NextestOutput {
  hasStarted = false;
  isPartial = true;
  private ended: Ended | undefined;
  /** A retry may yet pass. */
  private readonly failures = new Map<string | undefined, JournalEntry[]>();
  private isOver = false;

  constructor(
    private readonly call: Pick<ToolCall, 'files' | 'record'>,
    private readonly workspace: CargoWorkspace,
  ) {}

  /** Says whether the line is for people. The output of a test that passed is not. */
  add(line: string): boolean {
    if (this.isOver) return true;
    this.hasStarted ||= /^ {4}Starting \d+ tests? across /.test(line);
    const [, word, binary = '', name = ''] = STATUS.exec(line) ?? [];
    const [summary, run, planned = run] = SUMMARY.exec(line) ?? [];
    if (summary) {
      this.endTest();
      [this.isOver, this.isPartial] = [true, run !== planned];
    } else if (word && this.hasStarted) {
      this.begin(word, binary, name);
    } else if (this.ended && !/^─{12}$/.test(line)) {
      if (/^ *running 1 test$/.test(line)) this.ended.isCutOff = true;
      if (/^ *test result: /.test(line)) this.ended.isCutOff = false;
      if (!FRAMING.test(line)) this.ended.output.add(line.replace(/^ {4}/, ''));
      return this.ended.test.event !== 'passed';
    }
    return true;
  }

  private begin(word: string, binary: string, name: string): void {
    const target = this.workspace.targets.find((one) => binaryId(one) === binary);
    if (!target || NO_RESULT.test(word)) return;
    this.endTest();
    const event = PASSED.test(word) ? 'passed' : word === 'SKIP' ? 'skipped' : 'failed';
    const test = testOf({ name, event }, target, this.call.files);
    this.ended = { test, word, output: new Excerpt(PANIC), isCutOff: false };
  }

  end(): void {
    this.endTest();
    [...this.failures.values()].flat().forEach((entry) => this.call.record(entry));
  }

  private endTest(): void {
    if (!this.ended) return;
    const { test, word, output, isCutOff } = this.ended;
    this.ended = undefined;
    this.failures.delete(test.id);
    if (!isCutOff && test.event !== 'failed') return this.call.record(test);

    // To nextest, a test that exits with 0 has passed.
    const cause = isCutOff ? `The process ended before this test did (nextest says ${word}).\n` : '';
    const message = cause + withoutHint(output.text);
    const broken: JournalEntry[] = isCutOff ? [{ event: 'broken', name: test.name, file: test.file, message }] : [];
    this.failures.set(test.id, [{ ...test, event: 'failed', message }, ...broken]);
  }
}

function binaryId(target: CargoWorkspace['targets'][number]): string {
  const kind = kindOf(target);
  return kind === 'lib'
    ? target.packageName
    : `${target.packageName}::${kind === 'test' ? '' : `${kind}/`}${target.name}`;
}
