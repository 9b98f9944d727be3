import { workedMs } from '@andon/client/browser';
import type { RunDetail, StepView } from '@andon/protocol';
import { Fragment, type ReactNode } from 'react';
import { useArtifact, type Run } from '../api/runs';
import { Facts, Fold } from '../parts/layout';
import { Loaded } from '../parts/states';
import { Mark, outcomeOf, toneOf } from '../parts/status';
import { Prose } from '../parts/text';
import { Ago, Moment, useNow } from '../parts/time';
import { counted, dollars, duration, number, sentence, spoken } from '../parts/units';
import { Checks, StepFindings } from './results';
import { Screenshots } from './screenshots';
import { StepLog } from './step-log';

const VERBS: Record<string, string> = {
  'run.requested': 'started the run',
  'run.answered': 'answered',
  'run.retried': 'retried',
  'run.cancelled': 'cancelled the run',
};

const SKIPS: Record<string, string> = {
  'ui-changed': 'Skipped: the change touches no file of the interface.',
  'user-visible': 'Skipped: the plan says that no user could notice the change.',
};

function summaryOf(run: Run, step: StepView): string {
  if (step.summary) return step.summary.replaceAll('`', '');
  if (step.activity) return step.activity;
  const { when } = run.detail.graph.nodes.find(({ id }) => id === step.node) ?? {};
  return (step.outcome === 'skipped' && SKIPS[when ?? '']) || sentence(outcomeOf(step));
}

const AnswerText = ({ hash }: { hash: string }): ReactNode => (
  <Loaded query={useArtifact(hash)}>{(text) => <Prose text={text} />}</Loaded>
);

const Action = ({ action: { actor, type, at, text } }: { action: RunDetail['actions'][number] }): ReactNode => (
  <li className="action">
    <div className="about">
      <strong>{actor}</strong> {VERBS[type] ?? type} <Ago at={at} />
    </div>
    {text && <AnswerText hash={text} />}
  </li>
);

function StepBody({ run, step }: { run: Run; step: StepView }): ReactNode {
  const { input, output, cacheRead, cacheWrite } = step.tokens;
  const facts = {
    Outcome: spoken(outcomeOf(step)),
    Started: step.startedAt && <Moment at={step.startedAt} />,
    Model: step.model,
    Cost: step.costUsd > 0 && dollars(step.costUsd, step.costEstimated),
    Tokens: step.model && `${number(input)} in, ${number(output)} out`,
    Cache: cacheRead + cacheWrite > 0 && `${number(cacheRead)} read, ${number(cacheWrite)} written`,
  };
  return (
    <div className="stack">
      {[step.summary, ...step.notes].map((text, index) => text && <Prose key={index} text={text} />)}
      <Checks checks={step.checks} />
      <StepFindings run={run} step={step} />
      <Screenshots evidence={step.evidence} />
      {step.log && <StepLog step={step} hash={step.log} />}
      <Facts facts={facts} />
    </div>
  );
}

/** The bars share an axis of working time, on which a night's wait for a person takes no room, and steps may overlap. */
export function Timeline({ run }: { run: Run }): ReactNode {
  const nowMs = useNow(1000);
  const lengths = run.steps.map(
    ({ durationMs, startedAt }) => durationMs ?? (startedAt ? Math.max(0, nowMs - Date.parse(startedAt)) : 0),
  );
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const totalMs = workedMs(run.steps) || 1;
  const shareOf = (ms: number): string => `${(100 * ms) / totalMs}%`;
  const actionsAfter = (steps: number): ReactNode =>
    run.detail.actions.map((action, index) => action.afterStep === steps && <Action key={index} action={action} />);
  const refusedIn = (step: number): number =>
    sum(
      run.detail.guards.map((guard) =>
        guard.step === step && guard.guard === 'tool_rights' ? (guard.examined.refused ?? 0) : 0,
      ),
    );
  const firstWriter = run.steps.find(({ service }) => service === 'coder')?.node;

  return (
    <ol className="card flush timeline" aria-label="Steps">
      {actionsAfter(0)}
      {run.steps.map((step, index) => {
        const [tone, ms = 0, refused] = [toneOf(step), lengths[index], refusedIn(index + 1)];
        const summary = (
          <>
            <Mark tone={tone} />
            <strong className="clipped">{step.node}</strong>
            <span className="step-summary">
              <span className="muted clipped">{summaryOf(run, step)}</span>
              {refused > 0 && <span className="badge bad">{counted(refused, 'refusal')}</span>}
              {step.findings.length > 0 && (
                <span className="badge idle">{counted(step.findings.length, 'finding')}</span>
              )}
              {step.summary && <span className="unseen">{spoken(outcomeOf(step))}</span>}
            </span>
            <span className="track wide">
              {step.startedAt && (
                <i
                  className={tone}
                  style={{
                    left: `min(${shareOf(workedMs(run.steps, Date.parse(step.startedAt)))}, 100% - 3px)`,
                    width: shareOf(ms),
                  }}
                />
              )}
            </span>
            <span className="number muted">{step.startedAt && duration(ms)}</span>
            <span className="number muted wide">{step.costUsd > 0 && dollars(step.costUsd, step.costEstimated)}</span>
          </>
        );
        return (
          <Fragment key={index}>
            {step.node === firstWriter && <li className="attempt">Attempt {step.attempt}</li>}
            <li>
              <Fold className="fold step" summary={summary}>
                <StepBody run={run} step={step} />
              </Fold>
            </li>
            {actionsAfter(index + 1)}
          </Fragment>
        );
      })}
    </ol>
  );
}
