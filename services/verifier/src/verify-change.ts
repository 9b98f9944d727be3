import type { DiffFile, Restoration } from '@andon/git';
import { checkVerifyChanges, listPaths, touchedPaths } from '@andon/guards';
import type { Reason, StepResult } from '@andon/run';
import type { TestCase } from '@andon/ecosystems';
import { runBaseTests } from './base-tests';
import type { CheckRun } from './checks';
import { describeChecks, describeFailures, recordOf } from './describe';
import { flakinessNotes } from './flaky-checks';
import { ownTestsPass } from './old-settings';
import { examineTests } from './proof/examine-tests';
import { PROOF_NOTES } from './proof/red-before-green';
import { runRestoredTests } from './restored-tests';
import { runAndSettle, type Settled } from './settle';
import type { ChangeFacts } from './verdict/change-facts';
import { compare, isRedder, type Comparison } from './verdict/compare';
import { failed, flakyOf, isPassed, sameCheck, testsOf, type CheckResult } from './verdict/results';
import { blindChecks, failureOf, judge, listTests, nameExit, summarise, type Findings } from './verdict/verdict';
import { THE_CHANGE, type Verification } from './verification';
import type { VerifyEdits } from './verify-edits/find-edits';

export interface Subject {
  diff: readonly DiffFile[];
  facts: ChangeFacts;
  edits: VerifyEdits;
  planText: string;
  base: Promise<readonly CheckResult[]>;
  withBaseTexts(tests: readonly TestCase[]): Promise<ChangeFacts>;
}

export interface Conclusion extends Omit<StepResult, 'report'> {
  summary: string;
  /** For agents. */
  text: string;
  runs: CheckRun[];
}

interface Remarks {
  notes: string[];
  /** For agents: output and quoted lines. */
  details: string[];
}

const comparisonsOf = ({ base, runs }: Settled): Comparison<CheckRun>[] =>
  runs.map((run) => compare(sameCheck(base, run), run, []));

/** Starts all the runs that a change needs side by side, and concludes as soon as one of them decides. */
export async function verifyChange(verification: Verification, subject: Subject): Promise<Conclusion> {
  const { diff, edits, planText } = subject;
  const settle = (title: string, restorations: readonly Restoration[]): Promise<Settled> =>
    verification.beside(runAndSettle(verification, { title, restorations }, subject.base, subject.facts));
  // New tests are taken out too: one can end the whole suite early, or lean on an altered fixture.
  const tests = touchedPaths(diff).flatMap((path) => (subject.facts.isTest(path) ? { path } : []));
  const restorations = [...edits.restorations, ...tests];

  const changing = verification.beside(runAndSettle(verification, THE_CHANGE, subject.base, subject.facts));
  const title = "The change with the base's own tests and settings";
  const restoring =
    restorations.length > 0
      ? verification.beside(runRestoredTests(verification, { title, restorations }, subject.base, subject.facts))
      : undefined;
  const judging = verification.beside(changing.then(({ base, runs }) => judge({ base, change: runs }, subject.facts)));
  const examining = verification.beside(
    subject.base.then((base) => examineTests(verification, subject.facts, base, judging)),
  );

  const own = await changing;
  const { base, runs } = own;
  const remarks: Remarks = { notes: [...flakinessNotes(runs), ...own.notes], details: [] };
  const lost = (await judging).comparisons.flatMap((comparison) => comparison.lost);
  const first = judge({ base, change: runs }, await subject.withBaseTexts(lost));

  const blind = blindChecks(first);
  if (blind.length > 0) return stop(first, { code: 'base_fails', message: describeBlind(blind) }, remarks);
  const early = first.comparisons.some(isRedder) ? failureOf(first) : undefined;
  if (early) return conclude(first, 'failed', early, remarks);

  let withBaseTests = await restoring;
  let asBefore = edits.restorations.length > 0 ? withBaseTests : undefined;
  const isClean = (settled: Settled): boolean => !comparisonsOf(settled).some(isRedder);
  if (asBefore && tests.length > 0) {
    // That run lacked the change's tests, which new settings could leave out. If red, it cannot tell tests from settings.
    const variant = {
      title: "The change with the base's verify commands and settings",
      restorations: edits.restorations,
    };
    if (!isClean(asBefore) || !(await ownTestsPass(verification, variant, own, subject.facts)))
      asBefore = await settle(variant.title, variant.restorations);
  }
  const reason = guardVerifyEdits(verification, subject, asBefore, remarks);
  if (reason) return stop(first, reason, remarks);
  // New settings could leave a test out. They stay only where a person allowed them and the old ones cannot pass.
  if (asBefore && !isClean(asBefore))
    withBaseTests = tests.length > 0 ? await settle("The change with the base's own tests", tests) : undefined;

  const red = withBaseTests ? comparisonsOf(withBaseTests).flatMap(({ failing }) => failing) : [];
  const facts = await subject.withBaseTexts([...lost, ...red]);
  const findings = judge(
    { base, change: runs, withBaseTests: asBefore && !isClean(asBefore) ? undefined : withBaseTests?.runs },
    facts,
  );
  const old = await runBaseTests(verification, {
    ...{ diff, facts, planText, findings },
    withBaseTests: tests.length > 0 ? withBaseTests : undefined,
  });
  remarks.notes.push(...flakinessNotes(withBaseTests?.runs ?? []), ...old.notes, ...notesOn(findings));
  remarks.details.push(...old.details);
  const more = { failing: old.failing, removed: old.removed, flaky: withBaseTests?.runs.flatMap(flakyOf) };
  const failure = [old.failure, failureOf(findings)].filter(Boolean).join(' ');
  if (failure) return conclude(findings, 'failed', failure, remarks, more);

  const { untested, untried, ...examined } = await examining;
  // A test that passes only as the change rewrote it proves nothing by having been red.
  const fixed = findings.mustPass.met.filter(({ id }) => !old.removed?.some((test) => test.id === id));
  const proving = [...(examined.proving ?? []), ...fixed];
  const proof = proving.length > 0 ? 'proved' : examined.proof;
  remarks.notes.push(`Red before green: ${PROOF_NOTES[proof]}`);
  return {
    ...conclude(findings, 'passed', describePass(findings), remarks, { ...more, proving }),
    proof,
    untested,
    untried,
  };
}

function guardVerifyEdits(
  { job }: Verification,
  { edits, diff, facts }: Subject,
  asBefore: Settled | undefined,
  remarks: Remarks,
): Reason | undefined {
  const redder = asBefore ? comparisonsOf(asBefore).filter(isRedder) : [];
  const passesAsBefore = redder.length === 0;
  if (asBefore) {
    const paths = listPaths(edits.restorations.map(({ path }) => path));
    const consent = facts.settings === 'allowed' ? ' A person allowed that.' : '';
    remarks.notes.push(
      `The change alters how checks run, in ${paths}.${consent} With the base's version they ${passesAsBefore ? 'pass too' : 'FAIL'}.`,
    );
    if (!passesAsBefore) remarks.details.push(`With the base's version of ${paths}:`, ...describeComparisons(redder));
  }
  return job.guard(
    checkVerifyChanges({ ...edits, files: touchedPaths(diff).length, passesAsBefore, consents: job.run.consents }),
  );
}

function describeComparisons(comparisons: readonly Comparison<CheckRun>[]): string[] {
  const lacksMessage = ({ failing, broken, isUnexplained }: Comparison): boolean =>
    isUnexplained || broken.length > 0 || failing.some(({ message }) => !message);
  const unclear = comparisons.filter(lacksMessage).map(({ check }) => check);
  return [
    ...describeFailures(comparisons.flatMap(({ failing, broken }) => [...broken, ...failing])),
    describeChecks(
      comparisons.map(({ check }) => check),
      (run) => unclear.includes(run),
    ),
  ];
}

const stop = (findings: Findings<CheckRun>, reason: Reason, remarks: Remarks): Conclusion => ({
  ...conclude(findings, 'stopped', reason.message, remarks),
  reason,
});

function conclude(
  findings: Findings<CheckRun>,
  outcome: StepResult['outcome'],
  summary: string,
  { notes, details }: Remarks,
  more?: Parameters<typeof summarise>[1],
): Conclusion {
  const { comparisons, mustPass } = findings;
  const blind = blindChecks(findings);
  // The red tests that the writer has to fix need their messages too.
  const known = mustPass.unmet.length + blind.length > 0 ? comparisons.flatMap((each) => each.known) : [];
  const text = [summary, ...describeFailures(known, 'STILL RED'), ...describeComparisons(comparisons), ...details];
  return {
    ...{ outcome, summary, text: text.join('\n\n'), notes: [...new Set(notes)] },
    runs: comparisons.map(({ check }) => check),
    checks: comparisons.map((each) => recordOf(each.check, !isRedder(each) && !blind.includes(each.check))),
    tests: summarise(findings, more),
  };
}

const describeBlind = (checks: readonly CheckResult[]): string =>
  `${checks.map(nameExit).join(', and ')}. That fails on the base too, and no results by name show that the change makes it no worse.`;

function describePass({ comparisons }: Findings): string {
  const checks = comparisons.map(({ check }) => check);
  if (!checks.some(({ report }) => report)) return 'Every check passes, by its exit code only.';
  return checks.some(failed)
    ? 'Every check passes, but for tests that are red or flaky on the base.'
    : 'Every check passes.';
}

function notesOn({ comparisons, replaced, unchecked, mustPass }: Findings): string[] {
  const idle = comparisons.filter(({ check }) => check.report && !testsOf(check).some(isPassed));
  return [
    replaced.length > 0 && `Renamed, or cases that are no longer generated: ${listTests(replaced)}.`,
    unchecked.length > 0 && `No check reports the new tests in ${listPaths(unchecked)}.`,
    mustPass.unseen.length > 0 &&
      `A red check is green now, but names no tests, so these of mustPass were not seen: ${listPaths(mustPass.unseen)}.`,
    ...idle.map(({ check }) => `\`${check.command}\` passed no test.`),
  ].filter((note) => note !== false);
}
