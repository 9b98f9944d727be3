import { compare, effortOf, price, readReport, withInterval, type Comparison, type Shift } from '@andon/evals';
import { Refusal } from '@andon/home';
import type { JsonOption } from '../commands/define';
import { colors, print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { oneLine } from '../terminal/text';

const TONES = { better: colors.green, worse: colors.red, 'within noise': String };

const signedPercent = (share: number): string => `${share > 0 ? '+' : ''}${Math.round(share * 100)}`;

const rowOf = ({ measure, cases, before, after, difference, verdict }: Shift): string[] => [
  ...[oneLine(measure), String(cases), withInterval(before), withInterval(after)],
  `${signedPercent(difference.value)} (${signedPercent(difference.low)} to ${signedPercent(difference.high)})`,
  TONES[verdict](verdict),
];

function linesOf({ efforts, shifts, runCostUsd, errors, leftOut }: Comparison): string[] {
  const changed = shifts.flatMap(({ measure, changed: cases }) =>
    cases.map(({ case: name, before, after }) => [
      `  ${oneLine(name)}`,
      oneLine(measure),
      `${before.count}/${before.of} to ${after.count}/${after.of}`,
    ]),
  );
  const levels = [...new Set([efforts.before, efforts.after])];
  return [
    ...(levels.some(Boolean) ? [oneLine(`Effort ${levels.map(effortOf).join(', then ')}`)] : []),
    ...table([
      ['Measure', 'Cases', 'Before', 'After', 'Change in points', ''],
      ...shifts.map(rowOf),
      ['cost a run', '', price(runCostUsd.before), price(runCostUsd.after)],
      ['errors', '', String(errors.before), String(errors.after)],
    ]),
    ...(changed.length > 0 ? ['Cases that moved:', ...table(changed)] : []),
    ...(leftOut.length > 0
      ? [oneLine(`Left out, as one side lacks it, has it edited or met only errors: ${leftOut.join(', ')}`)]
      : []),
    '',
  ];
}

export async function compareReports(first: string, second: string, { json }: JsonOption): Promise<void> {
  const [before, after] = [await readReport(first), await readReport(second)];
  const comparisons = compare(before, after);
  if (comparisons.length === 0) {
    const remedy = 'Run the same set at the same efforts for both.';
    throw new Refusal('nothing_to_compare', `${first} and ${second} have no judged case in common. ${remedy}`);
  }
  if (json) return printJson({ before: before.name, after: after.name, comparisons });
  print(
    ...comparisons.flatMap(linesOf),
    'In brackets are 95% intervals for these cases. To tell smaller changes from noise, use more --repeats.',
  );
}
