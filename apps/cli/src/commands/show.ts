import type { RunView, StepView } from '@andon/protocol';
import { describeCheck } from '@andon/protocol/test-wording';
import type { Command } from 'commander';
import { findRun } from '../connect';
import { colors, print, printJson } from '../terminal/output';
import { statusWord, stepLine } from '../terminal/steps';
import { nextCommand, totals } from '../terminal/summary';
import { factTable } from '../terminal/table';
import { testLines } from '../terminal/tests';
import { clip, indented, oneLine } from '../terminal/text';
import { ago, duration } from '../terminal/units';
import { command, JSON_OPTION, type JsonOption, RUN_ARGUMENT, wholeNumber } from './define';

const MAX_TICKET_SHOWN = 2000;

const facts = (run: RunView): string[] =>
  factTable({
    Repository: run.source.location,
    Project: run.project,
    Ref: run.ref,
    Workflow: run.workflow,
    Started: ago(run.createdAt),
    'Paused until': run.pausedUntil && new Date(run.pausedUntil).toLocaleString(),
    Base: run.baseCommit,
    Reviewed: run.reviewedCommit,
    Branch: run.branch,
    'Pull request': run.pullRequest && `${run.pullRequest.url} (${run.pullRequest.state})`,
  });

const tokenLine = ({ tokens }: StepView): string =>
  `Tokens: ${tokens.input} in, ${tokens.cacheRead} read from the cache, ${tokens.cacheWrite} written to it, ${tokens.output} out`;

function stepDetail(step: StepView, reason = ''): string[] {
  const summary = step.summary ?? '';
  const details = [
    step.outcome !== 'passed' && reason.includes(summary) ? '' : summary,
    step.activity ?? '',
    ...step.checks.map((check) => `$ ${check.command}  (${describeCheck(check)}, ${duration(check.durationMs)})`),
    ...step.findings.map(
      ({ severity, file, line, note }) => `${severity}: ${file}${line > 0 ? `:${line}` : ''}: ${note}`,
    ),
    ...step.notes,
    step.model ? tokenLine(step) : '',
  ];
  const model = step.model ? `  ${colors.dim(oneLine(step.model))}` : '';
  return [stepLine(step, colors, 0) + model, ...details.filter(Boolean).map((detail) => indented(detail, 4))];
}

const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', colors.bold(heading), ...lines] : [];

function describe(run: RunView, lastSeq: number): string[] {
  // What to do next follows from the present, not from the past.
  const next = run.seq === lastSeq && nextCommand(run);
  return [
    `${colors.bold(run.id)}  ${statusWord(run.status, colors)}  ${totals(run)}`,
    ...(run.seq === lastSeq ? [] : [`As it was after event ${run.seq} of ${lastSeq}, at ${oneLine(run.updatedAt)}.`]),
    ...facts(run),
    ...section('Ticket', [indented(clip(run.ticket, MAX_TICKET_SHOWN))]),
    ...section(
      'Steps',
      run.steps.flatMap((step) => stepDetail(step, run.reason?.message)),
    ),
    ...section(
      'Tests',
      testLines(run).map((line) => `  ${line}`),
    ),
    ...section(
      'Files',
      run.files.map((file) => `  ${oneLine(file)}`),
    ),
    ...section(`Stopped: ${oneLine(run.reason?.code ?? '')}`, run.reason ? [indented(run.reason.message)] : []),
    ...(next ? ['', `Next: ${colors.bold(next)}`] : []),
  ];
}

export const show: Command = command('show', "Show a run's steps, tests, findings and cost", {
  examples: ['andon show run-4f7c2e9a1b', 'andon show 4f7 --json', 'andon show 4f7 --at 12'],
})
  .argument(...RUN_ARGUMENT)
  .option(
    '--at <seq>',
    'show the run as it was after this event, by its number in `andon events RUN`',
    wholeNumber(1, 2 ** 31),
  )
  .option(...JSON_OPTION)
  .action(async (name: string, { json, at }: JsonOption & { at?: number }) => {
    const { connection, run: now } = await findRun(name);
    const run = at ? await connection.api.runAt(now.id, at) : now;
    if (json) printJson(run);
    else print(describe(run, at ? now.seq : run.seq).join('\n'));
  });
