import type { StepView } from '@andon/protocol';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Run } from '../api/runs';
import { Fold } from '../parts/layout';
import { Badge, isOutdated, toneOf } from '../parts/status';
import { Prose } from '../parts/text';
import { counted, sentence } from '../parts/units';
import { diffUrl, TOP } from '../run/diff/places';
import { Checks, StepFindings } from '../run/results';
import { Screenshots } from '../run/screenshots';
import { StepLog } from '../run/step-log';
import { Respond } from './respond';

/** An escalation only hands the run over. The evidence is with the steps that did not pass, which may be several. */
function stepsBehindStop(run: Run): StepView[] {
  const logged = run.steps.filter(({ log }) => log !== null);
  const latest = [...new Map(logged.map((step) => [step.node, step])).values()];
  const troubled = latest.filter((step) => ['bad', 'call'].includes(toneOf(step)) && !isOutdated(run, step));
  return troubled.length > 0 ? troubled : logged.slice(-1);
}

function StepEvidence({ run, step }: { run: Run; step: StepView }): ReactNode {
  const alreadyShown = step.summary && run.reason?.message.includes(step.summary);
  return (
    <>
      {step.summary && !alreadyShown && step.outcome !== 'passed' && <Prose text={step.summary} />}
      <Checks checks={step.checks} />
      <StepFindings run={run} step={step} />
      {step.evidence.length > 0 && (
        <Fold summary={`What ${step.node} saw`}>
          <Screenshots evidence={step.evidence} />
        </Fold>
      )}
      {step.log && (
        <Fold summary={`What ${step.node} did`}>
          <StepLog step={step} hash={step.log} />
        </Fold>
      )}
    </>
  );
}

function Evidence({ run }: { run: Run }): ReactNode {
  return (
    <>
      {stepsBehindStop(run).map((step) => (
        <StepEvidence key={step.node} run={run} step={step} />
      ))}
      {run.change && (
        <Link to={diffUrl(run.id, TOP)}>
          Read the {run.reviewedCommit ? 'reviewed' : 'unreviewed'} change to {counted(run.files.length, 'file')}
        </Link>
      )}
    </>
  );
}

/** Why a run waits, the evidence, and what a person can do about it. */
export function Stop({ run }: { run: Run }): ReactNode {
  if (!run.reason) return null;
  const { code, message } = run.reason;
  // The next step is worded for the command line, and the form takes its place here.
  const explanation = message.replace(`\n${run.detail.nextStep}`, '');
  // Andon's own sentence comes first. What an agent asks or a command said follows, and is what a person came for.
  const [headline = '', ...details] = explanation.split('\n');
  return (
    <div className="stop">
      <div className="stack">
        <div className={details.length > 0 ? 'row muted' : 'row'}>
          <Badge tone="call">{sentence(code)}</Badge>
          <Prose text={headline} />
        </div>
        {details.length > 0 && <Prose text={details.join('\n')} />}
        <Evidence run={run} />
      </div>
      <Respond run={run} />
    </div>
  );
}
