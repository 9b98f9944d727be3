import type { Rate } from '@andon/protocol';
import { differenceOf, mean, rateOverCases } from './rates';
import { MEASURES, resultsByCase, summarise, type Measure, type Report, type Trial } from './report';

export interface Shift {
  measure: string;
  /** How many cases have a verdict on both sides. */
  cases: number;
  before: Rate;
  after: Rate;
  difference: Rate;
  verdict: 'better' | 'worse' | 'within noise';
  /** The cases whose own rate moved. One case alone seldom shows more than noise. */
  changed: { case: string; before: Tally; after: Tally }[];
}

export interface Tally {
  count: number;
  of: number;
}

export interface Comparison {
  efforts: { before: string | null; after: string | null };
  shifts: Shift[];
  /** Means over the cases that both sides judged. */
  runCostUsd: { before: number | null; after: number | null };
  errors: { before: number; after: number };
  /** Cases that one side lacks, has in another version, or could not judge. */
  leftOut: string[];
}

const tallyOf = (results: readonly boolean[]): Tally => ({ count: results.filter(Boolean).length, of: results.length });

function shiftOf(measure: string, counts: Measure, a: Trial[], b: Trial[]): Shift[] {
  const later = resultsByCase(b, counts);
  const pairs = [...resultsByCase(a, counts)].flatMap(([key, before]) => {
    const after = later.get(key);
    return after ? [{ name: key.slice(key.indexOf(' ') + 1), before, after }] : [];
  });
  const before = rateOverCases(pairs.map((pair) => pair.before));
  const after = rateOverCases(pairs.map((pair) => pair.after));
  if (!before || !after) return [];

  const difference = differenceOf(before, after);
  const isClear = difference.low > 0 || difference.high < 0;
  const isBetter = difference.value > 0 !== (counts === MEASURES.falseAlarms);
  const changed = pairs
    .filter((pair) => mean(pair.before.map(Number)) !== mean(pair.after.map(Number)))
    .map((pair) => ({ case: pair.name, before: tallyOf(pair.before), after: tallyOf(pair.after) }));
  const verdict = !isClear ? 'within noise' : isBetter ? 'better' : 'worse';
  return [{ measure, cases: pairs.length, before, after, difference, verdict, changed }];
}

function measuresOf(trials: readonly Trial[]): [string, Measure][] {
  // Grades under another rubric would show the rubric's change as the agents'.
  const rubrics = new Map(trials.flatMap(({ grades }) => grades.map(({ scorer, rubric }) => [scorer, rubric])));
  return [
    ['tickets passed', MEASURES.passed],
    ['defects caught', MEASURES.caught],
    ['false alarms', MEASURES.falseAlarms],
    ...[...rubrics].map(([name, rubric]): [string, Measure] => [
      `${name} (model-graded)`,
      ({ grades }) => grades.find((grade) => grade.scorer === name && grade.rubric === rubric)?.passed ?? undefined,
    ]),
  ];
}

function compareTrials(a: Trial[], b: Trial[]): Omit<Comparison, 'efforts'> {
  const keyOf = (trial: Trial): string => `${trial.digest} ${trial.kind} ${trial.case}`;
  const judged = (trials: Trial[]): Set<string> =>
    new Set(trials.filter(({ outcome }) => outcome !== 'error').map(keyOf));
  const [inA, inB] = [judged(a), judged(b)];
  const isShared = (trial: Trial): boolean => inA.has(keyOf(trial)) && inB.has(keyOf(trial));
  return {
    shifts: measuresOf(a).flatMap(([name, counts]) => shiftOf(name, counts, a, b)),
    runCostUsd: { before: summarise(a.filter(isShared)).runCostUsd, after: summarise(b.filter(isShared)).runCostUsd },
    errors: { before: summarise(a).errors, after: summarise(b).errors },
    leftOut: [...new Set([...a, ...b].filter((trial) => !isShared(trial)).map((trial) => trial.case))],
  };
}

/** Like efforts are compared, unless each report has just one. Empty if the two have no judged case in common. */
export function compare(a: Report, b: Report): Comparison[] {
  const areSingle = a.efforts.length === 1 && b.efforts.length === 1;
  const at = ({ trials }: Report, effort: string | null): Trial[] => trials.filter((trial) => trial.effort === effort);
  return a.efforts
    .flatMap(({ effort: before }) => b.efforts.map(({ effort: after }) => ({ before, after })))
    .filter(({ before, after }) => areSingle || before === after)
    .map((efforts) => ({ efforts, ...compareTrials(at(a, efforts.before), at(b, efforts.after)) }))
    .filter(({ shifts }) => shifts.length > 0);
}
