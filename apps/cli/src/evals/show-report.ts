import {
  effortOf,
  gradesOf,
  price,
  resultOf,
  statusOf,
  summaryRows,
  titleOf,
  type Report,
  type Trial,
} from '@andon/evals';
import { colors, print } from '../terminal/output';
import { table } from '../terminal/table';
import { clip, inert, oneLine } from '../terminal/text';
import { pathsOf } from './reports';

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

export function showReport(report: Report): void {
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
