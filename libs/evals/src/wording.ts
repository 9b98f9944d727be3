import type { Rate } from '@andon/protocol';
import type { Report, Summary, Trial } from './report';

// The words that the table and the page share.

const RESULTS = {
  ticket: { pass: 'pass', fail: 'fail', error: 'error' },
  defect: { pass: 'caught', fail: 'missed', error: 'error' },
  twin: { pass: 'approved', fail: 'false alarm', error: 'error' },
};

export const resultOf = ({ kind, outcome }: Trial): string => RESULTS[kind][outcome];
export const titleOf = (trial: Trial): string => `${trial.case}${trial.kind === 'twin' ? ' (twin)' : ''}`;
/** A review that objects stops with `retries_exhausted`, which would mislead beside no retries. */
export const statusOf = ({ kind, outcome, status, reason }: Trial): string =>
  (kind === 'ticket' || outcome === 'error' ? (reason ?? status) : status) ?? 'not run';
export const effortOf = (effort: string | null): string => effort ?? 'as set';

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
export const withInterval = (rate: Rate | null): string =>
  rate ? `${percent(rate.value)} (${percent(rate.low)} to ${percent(rate.high)})` : 'no verdict';

/** A review can cost less than a cent, and efforts are told apart by what one costs. */
export const price = (usd: number | null, estimated = false): string =>
  usd === null ? '' : `${estimated ? '~' : ''}$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;

export const gradesOf = ({ grades, gradingError }: Trial): string =>
  gradingError ? 'error' : grades.map(({ scorer, label, state }) => `${scorer}: ${label ?? state}`).join(', ');

/** A heading row, and a row for each effort. */
export function summaryRows(report: Report): string[][] {
  const share = (count: number, of: number, rate: Rate | null): string =>
    rate ? `${count} of ${of}, ${withInterval(rate)}` : withInterval(rate);
  const all: [string, boolean, (summary: Summary) => string][] = [
    ['Passed', report.tickets > 0, (at) => share(at.passed, at.passed + at.failed, at.passRate)],
    ['Caught', report.planted > 0, (at) => share(at.caught, at.caught + at.missed, at.catchRate)],
    [
      'False alarms',
      report.twins > 0,
      (at) => share(at.falseAlarms, at.falseAlarms + at.twinsApproved, at.falseAlarmRate),
    ],
    ['Errors', true, (at) => String(at.errors)],
    ['Cost a run', true, (at) => price(at.runCostUsd, at.costEstimated)],
    ['Cost', true, (at) => price(at.costUsd, at.costEstimated)],
  ];
  const columns = all.filter(([, applies]) => applies);
  return [
    ['Effort', ...columns.map(([heading]) => heading)],
    ...report.efforts.map((at) => [effortOf(at.effort), ...columns.map(([, , cell]) => cell(at))]),
  ];
}
