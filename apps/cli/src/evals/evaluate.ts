import { isActive } from '@andon/client/core';
import { effortOf, price, reportOf, resultOf, titleOf, type Report, type ReportHeader, type Trial } from '@andon/evals';
import { EXIT, homeOf, Refusal, version } from '@andon/home';
import { Connection, requireLinux } from '@andon/host';
import { preflight } from '@andon/host/doctor';
import { existsSync } from 'node:fs';
import type { JsonOption } from '../commands/define';
import { note, printJson } from '../terminal/output';
import { clip, oneLine } from '../terminal/text';
import { counted } from '../terminal/units';
import { ceilingOf, requireConsent } from './ceiling';
import { notRun, planOf, type Planned, type PlanOptions } from './plan';
import { pathsOf, saveReport } from './reports';
import { withScratch } from './scratch';
import { openSet } from './sets';
import { showReport } from './show-report';
import { TrialRunner } from './trial-runner';

export interface EvalOptions extends PlanOptions, JsonOption {
  set?: string;
  model?: string;
  workflow?: string;
  maxCost?: number;
  label?: string;
  yes?: boolean;
}

/** What would end every later trial in the same way. */
const ENDS_ALL = new Set([
  ...['interrupted', 'unauthorized', 'forbidden', 'api_unreachable', 'stack_stopped', 'stack_failed'],
  ...['login_expired', 'sandbox_unavailable', 'disk_full'],
]);

/** A run stopped by its own limit says nothing about the next. One stopped short of that met the ceiling or the day's budget. */
function endsAll(trial: Trial, fault: unknown, isShortOfMoney: boolean): boolean {
  const code = fault instanceof Refusal ? fault.code : trial.reason;
  return (
    ENDS_ALL.has(code ?? '') ||
    // A run that could not be followed to its end may still spend, so what is left of the ceiling is not known.
    (trial.status !== null && isActive({ status: trial.status })) ||
    (code === 'executor_unavailable' && !trial.runId) ||
    (trial.outcome === 'error' && isShortOfMoney)
  );
}

async function runTrials(
  runner: TrialRunner,
  plan: Planned[],
  header: ReportHeader,
  runCostUsd: number,
): Promise<Report> {
  const done: Trial[] = [];
  const save = async (why: string): Promise<Report> => {
    const report = reportOf(header, [...done, ...plan.slice(done.length).map((planned) => notRun(planned, why))]);
    await saveReport(report);
    return report;
  };
  for (const planned of plan) {
    const leftUsd = header.ceilingUsd - (await save('The eval had not come this far.')).costUsd;
    if (leftUsd <= 0) return save('The ceiling was reached.');
    const { trial, fault } = await runner.run(planned, leftUsd);
    done.push(trial);
    const effort = trial.effort ? ` at ${effortOf(trial.effort)} effort` : '';
    const cause = trial.outcome === 'error' ? ` ${clip(oneLine(trial.detail), 200)}` : '';
    note(
      `[${done.length}/${plan.length}] ${titleOf(trial)}${effort}: ${resultOf(trial)}, ${price(trial.costUsd, trial.costEstimated)}.${cause}`,
    );
    const isShortOfMoney = leftUsd < runCostUsd && trial.reason === 'cost_budget';
    if (endsAll(trial, fault, isShortOfMoney)) {
      if (fault instanceof Refusal && fault.code === 'interrupted') process.exitCode = EXIT.interrupted;
      return save(isShortOfMoney ? 'The ceiling was reached.' : `The eval ended at ${titleOf(trial)}.`);
    }
  }
  return save('');
}

export async function runEval(options: EvalOptions): Promise<void> {
  const { env } = process;
  const set = await openSet(options.set ?? 'default');
  const plan = planOf(set, options);
  const startedAt = new Date().toISOString();
  const name =
    options.label ??
    `${set.name.replace(/[^\w-]/g, '-')}-${startedAt.replace(/\D/g, '').replace(/(.{8})(.{6}).*/, '$1-$2')}`;
  if (existsSync(pathsOf(name).json))
    throw new Refusal('exists', `There is a report named ${name} already. Give another --label.`);
  if (plan.some(({ kind }) => kind === 'ticket')) requireLinux();

  const connection = await Connection.open(env, {
    note,
    beforeStart: () => preflight(homeOf(env), env, { workflow: options.workflow }),
  });
  const budget = await connection.api.evalBudget();
  const ceiling = ceilingOf(plan, budget, options.maxCost);
  const cases = new Set(plan.map(({ subject }) => subject)).size;
  note(
    `This eval runs ${counted(cases, 'case')} of the set ${set.name}, one at a time and with delivery off.\n${ceiling.statement}`,
  );
  await requireConsent(options.yes);

  const header = {
    name,
    set: set.name,
    startedAt,
    andonVersion: version,
    repeats: options.repeats ?? 1,
    ceilingUsd: ceiling.usd,
  };
  const report = await withScratch(
    (scratch) => runTrials(new TrialRunner(connection, scratch, options), plan, header, budget.runCostUsd),
    { read: (hash) => connection.api.read(hash) },
  );
  if (report.errors > 0) process.exitCode ??= EXIT.failed;
  if (options.json) printJson({ ...report, ...pathsOf(name) });
  else showReport(report);
}
