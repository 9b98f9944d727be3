import { isActive } from '@andon/client/core';
import { Refusal, version } from '@andon/home';
import { type Connection, requireLinux } from '@andon/host';
import type { EvalBudget } from '@andon/protocol';
import { existsSync } from 'node:fs';
import { openSet } from '../cases/sets';
import { type Report, type ReportHeader, reportOf, type Trial } from '../report';
import { withSandbox } from '../sandbox';
import { pathsOf, saveReport } from '../saved-reports';
import { titleOf } from '../wording';
import { notRun, planOf, type Planned, type PlanOptions } from './plan';
import { TrialRunner } from './trial-runner';

export interface EvalOptions extends PlanOptions {
  set?: string;
  model?: string;
  workflow?: string;
  maxCost?: number;
  label?: string;
}

export interface EvalPlan {
  options: EvalOptions;
  header: ReportHeader;
  trials: Planned[];
  /** How many grades it may ask for. */
  grades: number;
  budget: EvalBudget;
  connection: Connection;
}

interface Progress {
  signal: AbortSignal;
  note: (text: string) => void;
  onTrial: (trial: Trial, done: number) => void;
}

/** What would end every later trial in the same way. */
const ENDS_ALL = new Set([
  ...['interrupted', 'unauthorized', 'forbidden', 'api_unreachable', 'stack_stopped', 'stack_failed'],
  ...['login_expired', 'sandbox_unavailable', 'disk_full'],
]);

/** A run stopped by its own limit says nothing about the next. One stopped short of that met the ceiling or the day's budget. */
function endsAll(trial: Trial, code: string | null, isShortOfMoney: boolean): boolean {
  return (
    ENDS_ALL.has(code ?? '') ||
    // A run that could not be followed to its end may still spend, so what is left of the ceiling is not known.
    (trial.status !== null && isActive({ status: trial.status })) ||
    (code === 'executor_unavailable' && !trial.runId) ||
    (trial.outcome === 'error' && isShortOfMoney)
  );
}

/** Says what an eval would run, and the most that it could spend. It connects only once the options are known to be valid. */
export async function prepareEval(options: EvalOptions, connect: () => Promise<Connection>): Promise<EvalPlan> {
  const set = await openSet(options.set ?? 'default');
  const trials = planOf(set, options);
  const startedAt = new Date().toISOString();
  const time = startedAt.replace(/\D/g, '').replace(/(.{8})(.{6}).*/, '$1-$2');
  const { label: name = `${set.name.replace(/[^\w-]/g, '-')}-${time}`, repeats = 1, maxCost = Infinity } = options;
  if (existsSync(pathsOf(name).json))
    throw new Refusal('exists', `There is a report named ${name} already. Give another --label.`);
  if (trials.some(({ kind }) => kind === 'ticket')) requireLinux();

  const connection = await connect();
  const budget = await connection.api.evalBudget();
  const { scoring } = budget;
  const grades = trials.filter(({ graded }) => graded).length * scoring.scorers;
  const runsUsd = Math.min(trials.length * budget.runCostUsd, budget.dayLeftUsd);
  const ceilingUsd = Math.min(runsUsd + Math.min(grades * scoring.gradeCostUsd, scoring.dayLeftUsd), maxCost);
  const header = { name, set: set.name, startedAt, andonVersion: version, repeats, ceilingUsd };
  return { options, header, trials, grades, budget, connection };
}

/** Runs the trials one at a time, and saves the report after each. */
export function runEval(
  plan: EvalPlan,
  { signal, note, onTrial }: Progress,
): Promise<{ report: Report; interrupted?: boolean }> {
  const { header, trials, connection } = plan;
  const done: Trial[] = [];
  const save = (why: string): Promise<Report> =>
    saveReport(reportOf(header, [...done, ...trials.slice(done.length).map((planned) => notRun(planned, why))]));

  return withSandbox({ signal, server: { read: (hash) => connection.api.read(hash) } }, async (sandbox) => {
    const runner = new TrialRunner(connection, sandbox, plan.options, note);
    for (const planned of trials) {
      const leftUsd = header.ceilingUsd - (await save('The eval had not come this far.')).costUsd;
      if (leftUsd <= 0) return { report: await save('The ceiling was reached.') };
      const { trial, fault } = await runner.run(planned, leftUsd);
      onTrial(trial, done.push(trial));
      const code = fault instanceof Refusal ? fault.code : trial.reason;
      const isShortOfMoney = leftUsd < plan.budget.runCostUsd && trial.reason === 'cost_budget';
      if (!endsAll(trial, code, isShortOfMoney)) continue;
      const why = isShortOfMoney ? 'The ceiling was reached.' : `The eval ended at ${titleOf(trial)}.`;
      return { report: await save(why), interrupted: code === 'interrupted' };
    }
    return { report: await save('') };
  });
}
