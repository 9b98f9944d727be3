import { effortOf, gradesOf, pathsOf, prepareEval, price, resultOf, runEval } from '@andon/evals';
import { type EvalOptions, type EvalPlan, type Report, statusOf, summaryRows, titleOf, type Trial } from '@andon/evals';
import { EXIT, homeOf, Refusal } from '@andon/home';
import { preflight } from '@andon/host/doctor';
import { createInterface } from 'node:readline/promises';
import type { JsonOption } from '../commands/define';
import { connect } from '../connect';
import { interruptSignal } from '../signals';
import { colors, note, print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { clip, inert, oneLine } from '../terminal/text';
import { counted, dollars } from '../terminal/units';

const TONES = { pass: colors.green, fail: colors.red, error: colors.yellow };

function trialRows({ trials, repeats }: Report): string[][] {
  const isGraded = trials.some((trial) => gradesOf(trial) !== '');
  const all: [string, boolean, (trial: Trial) => string][] = [
    ['Case', true, (trial) => oneLine(titleOf(trial))],
    ['Effort', trials.some(({ effort }) => effort), ({ effort }) => effortOf(effort)],
    ['Repeat', repeats > 1, ({ repeat }) => String(repeat)],
    ['Result', true, (trial) => TONES[trial.outcome](resultOf(trial))],
    ['Status', true, (trial) => oneLine(statusOf(trial))],
    ['Cost', true, ({ costUsd, costEstimated }) => price(costUsd, costEstimated)],
    ['Turns', true, ({ turns }) => String(turns)],
    ['Retries', true, ({ retries }) => String(retries)],
    ['Files', true, ({ files }) => String(files.length)],
    ['Run', true, ({ runId }) => runId ?? ''],
    ['Model-graded', isGraded, (trial) => oneLine(gradesOf(trial))],
  ];
  const columns = all.filter(([, applies]) => applies);
  return [columns.map(([heading]) => heading), ...trials.map((trial) => columns.map(([, , cell]) => cell(trial)))];
}

function showReport(report: Report): void {
  const { trials, errors } = report;
  const explained = trials.filter(
    ({ kind, outcome, runId }) => runId && (outcome === 'error' || (outcome === 'fail' && kind === 'ticket')),
  );
  const { json, html } = pathsOf(report.name);
  print('', ...table(trialRows(report)), '');
  if (explained.length > 0)
    print(...explained.map((trial) => clip(oneLine(`${titleOf(trial)}: ${trial.detail.split('\n')[0]}`), 300)), '');
  print(...table(summaryRows(report)), 'In brackets is the 95% interval for these cases. More --repeats narrow it.');
  if (errors > 0)
    print(
      colors.yellow(`${errors} of ${trials.length} trials ended in an error, and count as neither a pass nor a miss.`),
    );
  print('', `Report ${report.name}:`, `  ${inert(html)}`, `  ${inert(json)}`);
}

function announce({ options, header, trials, grades, budget }: EvalPlan): void {
  const { runCostUsd, dayCostUsd, dayLeftUsd, scoring } = budget;
  if (dayLeftUsd <= 0) {
    const message = `Today's runs have spent all ${dollars(dayCostUsd)} of limits.dayCostUsd. Raise it, or wait for the next UTC day.`;
    throw new Refusal('cost_budget', message);
  }
  const cases = new Set(trials.map(({ subject }) => subject)).size;
  const lines = [
    `This eval runs ${counted(cases, 'case')} of the set ${header.set}, one at a time and with delivery off.`,
    `It spends at most ${dollars(header.ceilingUsd)}${header.ceilingUsd === options.maxCost ? ', which is --max-cost' : ''}:`,
    `  ${counted(trials.length, 'run')} of up to ${dollars(runCostUsd)} each, with ${dollars(dayLeftUsd)} left of today's ${dollars(dayCostUsd)}, which your other runs share`,
    grades > 0 &&
      `  up to ${counted(grades, 'grade')} of up to ${dollars(scoring.gradeCostUsd)} each, with ${dollars(scoring.dayLeftUsd)} left for scoring today (--no-grade leaves them out)`,
    'If the money runs out, the remaining trials are reported as errors.',
  ];
  note(lines.filter(Boolean).join('\n'));
}

async function requireConsent(): Promise<void> {
  if (!process.stdin.isTTY) throw new Refusal('consent_needed', 'Nothing was spent. To go ahead, add --yes.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question('Go ahead? [y/N] ').catch(() => ''), closed]);
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new Refusal('consent_needed', 'Nothing was spent.');
  note('');
}

export async function run(options: EvalOptions & JsonOption & { yes?: boolean }): Promise<void> {
  const beforeStart = (): Promise<void> => preflight(homeOf(process.env), process.env, { workflow: options.workflow });
  const plan = await prepareEval(options, () => connect({ beforeStart }));
  announce(plan);
  if (!options.yes) await requireConsent();
  const onTrial = (trial: Trial, done: number): void => {
    const effort = trial.effort ? ` at ${effortOf(trial.effort)} effort` : '';
    const cause = trial.outcome === 'error' ? ` ${clip(oneLine(trial.detail), 200)}` : '';
    const result = `${resultOf(trial)}, ${price(trial.costUsd, trial.costEstimated)}.${cause}`;
    note(`[${done}/${plan.trials.length}] ${titleOf(trial)}${effort}: ${result}`);
  };
  const { report, interrupted } = await runEval(plan, { signal: interruptSignal(), note, onTrial });
  if (report.errors > 0) process.exitCode = interrupted ? EXIT.interrupted : EXIT.failed;
  if (options.json) printJson({ ...report, ...pathsOf(report.name) });
  else showReport(report);
}
