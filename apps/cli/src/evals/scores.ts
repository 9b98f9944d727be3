import type { Api } from '@andon/client';
import { price, withInterval } from '@andon/evals';
import { EXIT, Refusal } from '@andon/home';
import type { Score, ScoresView } from '@andon/protocol';
import { connect, findRun } from '../connect';
import type { JsonOption } from '../commands/define';
import { colors, note, print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { indented, oneLine } from '../terminal/text';
import { counted } from '../terminal/units';

export interface ScoresOptions extends JsonOption {
  grade?: boolean;
  days: number;
  project?: string;
}

const LISTED = 10;

async function grade(api: Api, run: string): Promise<void> {
  const { scores, spentUsd } = await api.grade({ run });
  const errors = scores.filter(({ state }) => state === 'error');
  if (errors.length > 0) process.exitCode = EXIT.failed;
  const graded = scores.filter(({ state }) => state === 'graded').length;
  const result =
    scores.length === 0 ? 'no scorer applies' : `${counted(graded, 'grade')}, ${counted(errors.length, 'error')}`;
  note(`${run}: ${result}, ${price(spentUsd)} spent.`);
  for (const { scorer, explanation } of errors) note(`  ${oneLine(`${scorer}: ${explanation}`)}`);
}

/** One run whose texts were purged, or that a person has just resumed, does not keep the others from being graded. */
function passOver(run: string, error: unknown, runs: number): void {
  const isOwn = error instanceof Refusal && ['not_found', 'purged', 'run_active'].includes(error.code);
  if (!isOwn || runs === 1) throw error;
  note(`${run}: not graded. ${error.message}`);
}

function gradeOf({ state, label, passed }: Score): string {
  if (label === null) return colors.yellow(state);
  return (passed ? colors.green : colors.red)(oneLine(label));
}

function showRun(id: string, { scores }: ScoresView): void {
  if (scores.length === 0) return print(`${id} has no grades. \`andon scores ${id} --grade\` asks for them.`);
  print(`Model-graded, and checked by no person:`);
  for (const score of scores)
    print('', `${oneLine(score.scorer)}: ${gradeOf(score)} (${oneLine(score.model)})`, indented(score.explanation));
}

function showAll({ scorers, scores }: ScoresView, days: number): void {
  const rows = scorers.map(({ name, samplingRate, graded, passRate, meanScore, errors, costUsd }) => [
    ...[oneLine(name), `${samplingRate}%`, String(graded), graded > 0 ? withInterval(passRate) : ''],
    ...[meanScore?.toFixed(2) ?? '', String(errors), price(costUsd)],
  ]);
  print(`Model-graded, over ${counted(days, 'day')}. No person has checked these grades.`, '');
  print(...table([['Scorer', 'Sampled', 'Graded', 'Passed (95% interval)', 'Mean', 'Errors', 'Cost'], ...rows]), '');
  if (scores.length === 0)
    return print('Nothing has been graded. Run `andon scores --grade`, or set scoring.samplingRate in config.yaml.');
  print(...table(scores.slice(0, LISTED).map((score) => [score.runId, oneLine(score.scorer), gradeOf(score)])));
  print('', '`andon scores RUN` gives the reasons.');
}

export async function showScores(
  runName: string | undefined,
  { days, project, ...options }: ScoresOptions,
): Promise<void> {
  const found = runName === undefined ? undefined : await findRun(runName);
  const { api } = found?.connection ?? (await connect());
  const run = found?.run.id;
  if (options.grade) {
    const runs = run ? [run] : await api.runsToGrade({ days, project });
    if (runs.length === 0) note('No finished run is there to grade.');
    for (const id of runs) await grade(api, id).catch((error: unknown) => passOver(id, error, runs.length));
  }
  const view = await api.scores({ days, project, run });
  if (options.json) printJson(view);
  else if (run) showRun(run, view);
  else showAll(view, days);
}
