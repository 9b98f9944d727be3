import type { Restoration } from '@andon/git';
import type { Change } from '@andon/run';
import { commandLine, type CommandEntry } from '@andon/settings';
import { changeOf, describeCommands, excerpt, type Job } from '@andon/step';
import type { Workspaces } from '@andon/workspace';
import type { CheckRun, Checks, Selection } from './checks';
import type { CheckResult } from './verdict/results';

const NARROWED_LOG_CHARACTERS = 20_000;

/** The step's time ended during one of Andon's further runs, which says nothing about the change. */
export class OutOfTime extends Error {}

/** The base, or the change with some paths put back. */
export interface Variant {
  title: string;
  /** Unset for the base. */
  restorations?: readonly Restoration[];
}

export const THE_BASE: Variant = { title: 'The base' };
export const THE_CHANGE: Variant = { title: 'The change', restorations: [] };

/** The tests to run, by command. */
export type Narrowing = ReadonlyMap<string, Omit<Selection, 'entry'>>;

/** One step's runs of the same commands, on any variant and side by side. It keeps the output of all. */
export class Verification {
  private readonly logs: string[] = [];
  private readonly ending = new AbortController();
  private readonly started: Promise<unknown>[] = [];
  private readonly commits = new WeakMap<Variant, Promise<Change>>();

  constructor(
    readonly job: Job,
    readonly entries: readonly CommandEntry[],
    private readonly checks: Checks,
    private readonly workspaces: Workspaces,
  ) {}

  get commands(): string[] {
    return this.entries.map(commandLine);
  }

  get log(): string {
    return this.logs.filter(Boolean).join('\n\n');
  }

  /** Marks work whose result may never be asked for. */
  beside<T>(work: Promise<T>): Promise<T> {
    this.started.push(work.catch(() => undefined));
    return work;
  }

  /** Ends what still runs, and waits until its sandboxes are gone. */
  async close(): Promise<void> {
    this.ending.abort();
    while (this.started.length > 0) await this.started.pop();
  }

  /** All the checks, or those of `commands`. */
  run(variant: Variant, commands?: readonly string[]): Promise<CheckRun[]> {
    const entries = this.entries.filter((entry) => commands?.includes(commandLine(entry)) ?? true);
    return this.beside(
      this.runSelections(
        variant,
        entries.map((entry) => ({ entry })),
      ),
    );
  }

  /** Some tests, after the checks that by `known` name none, since those may build what the tests need. */
  runSome(
    variant: Variant,
    narrowing: Narrowing,
    known: readonly CheckResult[],
    timeoutMs?: number,
  ): Promise<CheckRun[]> {
    const last = this.entries.findLastIndex((entry) => narrowing.has(commandLine(entry)));
    const selections = this.entries.slice(0, last + 1).flatMap((entry) => {
      const command = commandLine(entry);
      const namesTests = known.some((check) => check.command === command && check.report);
      return narrowing.has(command) || !namesTests ? { entry, ...narrowing.get(command) } : [];
    });
    return this.beside(this.runSelections(variant, selections, timeoutMs));
  }

  private async runSelections(variant: Variant, selections: Selection[], timeoutMs?: number): Promise<CheckRun[]> {
    if (selections.length === 0) return [];
    const place = this.logs.push('') - 1;
    const signal = AbortSignal.any([this.job.signal, this.ending.signal]);
    const runs = await this.checks.run(this.job, {
      selections,
      change: await this.commitOf(variant),
      timeoutMs,
      signal,
    });
    const isNarrowed = selections.some(({ only, onlyFiles }) => only ?? onlyFiles);
    const text = describeCommands(runs, ({ output }) =>
      isNarrowed ? excerpt(output, NARROWED_LOG_CHARACTERS) : output,
    );
    this.logs[place] = `== ${variant.title}${isNarrowed ? ', some tests only' : ''}\n${text}`;
    return runs;
  }

  private async commitOf(variant: Variant): Promise<Change | undefined> {
    const { restorations } = variant;
    if (!restorations) return undefined;
    const { run } = this.job;
    if (restorations.length === 0) return changeOf(run);
    if (!this.commits.has(variant))
      this.commits.set(variant, this.workspaces.compose(run.source, changeOf(run), restorations));
    return this.commits.get(variant);
  }
}

/** Only on the change itself can a command that never ends be the writer's fault. */
export function inTime(variant: Variant, runs: CheckRun[]): CheckRun[] {
  if (variant === THE_CHANGE || !runs.some((run) => run.fault === 'timeout')) return runs;
  throw new OutOfTime(
    `Verification runs the checks several times, and limits.stepMinutes ended at this one: ${variant.title}.`,
  );
}
