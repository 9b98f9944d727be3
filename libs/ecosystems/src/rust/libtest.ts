import { Excerpt } from '../reports/excerpt';
import type { TestCase } from '../reports/test-report';

export interface Result {
  event: TestCase['status'];
  name: string;
  message?: string;
}

export const PANIC = /panicked at |has overflowed its stack|^Error: |^error(\[\w+\])?: /;
const RESULT = /^test (\S.*?) +\.\.\. ?(.*)$/;
/** Output that the harness did not capture may stand before it. */
const RESULT_AFTER_OUTPUT = /test (\S+(?: - should panic)?) \.\.\. ?(.*)$/;
const MODE = / - (should panic|compile fail|compile)$/;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured/;

export const withoutHint = (message: string): string => message.replace(/\n+note: run with `RUST_BACKTRACE.*/, '');

/**
 * Reads what Rust's test harness prints from "running N tests" on. A stable toolchain offers nothing else. Tests and
 * the programs that they start write to the same stream, so the lines are checked against the harness's own counts.
 */
export class LibtestRun {
  /** What is neither a result nor a failure's captured output. */
  readonly output = new Excerpt(PANIC);
  private readonly seen = new Map<string, Result | undefined>();
  private readonly captured = new Map<string, Excerpt>();
  private pending: string | undefined;
  private section: Excerpt | undefined;
  /** The names below the latest "failures:". */
  private listed: string[] | undefined;
  private summary: { total: number; failed: string[] } | undefined;

  constructor(private readonly expected: number) {}

  get isFinished(): boolean {
    return this.summary?.total === this.expected;
  }

  add(line: string): void {
    const counts = SUMMARY.exec(line)?.slice(1).map(Number);
    const header = /^---- (.+) std(?:out|err) ----$/.exec(line)?.[1];
    if (counts) {
      const failed = counts[1] ? (this.listed ?? []).slice(-counts[1]) : [];
      this.summary = { total: counts.reduce((sum, count) => sum + count), failed };
      this.section = this.listed = undefined;
    } else if (line === 'failures:') {
      [this.section, this.listed] = [undefined, []];
    } else if (header && this.seen.has(header)) {
      this.section = this.captured.get(header) ?? new Excerpt(PANIC);
      this.captured.set(header, this.section);
    } else if (this.section) this.section.add(line);
    else if (this.listed && /^ {4}\S/.test(line)) this.listed.push(line.trim());
    else this.addProgress(line);
  }

  private addProgress(line: string): void {
    const [, named, rest = line] =
      (line.includes(' ...') && (RESULT.exec(line) ?? RESULT_AFTER_OUTPUT.exec(line))) || [];
    const name = named?.replace(MODE, '') ?? this.pending;
    const [word, reason] = /^(?:ok|FAILED|ignored(?:, (.*))?)$/.exec(rest) ?? [];
    if (!word) this.output.add(line);
    if (name === undefined) return;
    const event = word === 'ok' ? 'passed' : word === 'FAILED' ? 'failed' : 'skipped';
    this.seen.set(name, word ? { name, event, message: reason } : undefined);
    this.pending = word ? undefined : name;
  }

  /**
   * `list` gives the names that the binary has. It is asked only where the lines do not add up. A test that is `missing`
   * was running or waiting when the process ended, and the harness does not say which.
   */
  results(list: () => string[]): { results: Result[]; missing: string[] } {
    let names = [...this.seen.keys()];
    if (names.length !== this.expected || !this.isFinished) {
      const known = new Set(list());
      if (known.size === this.expected) names = [...known];
      else if (known.size > 0) names = names.filter((name) => known.has(name));
    }
    const failed = new Set(this.summary?.failed);
    const isMissing = (name: string): boolean => !this.isFinished && !this.seen.get(name);
    const results = names.flatMap((name): Result | [] => {
      const said = this.seen.get(name);
      if (isMissing(name)) return [];
      if (this.isFinished ? failed.has(name) : said?.event === 'failed') {
        return { name, event: 'failed', message: withoutHint((this.captured.get(name) ?? this.output).text) };
      }
      return said?.event === 'skipped' ? said : { name, event: 'passed' };
    });
    return { results, missing: names.filter(isMissing) };
  }
}
