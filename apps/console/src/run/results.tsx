import type { StepView } from '@andon/protocol';
import { describeCheck } from '@andon/protocol/test-wording';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Run } from '../api/runs';
import { Badge, Mark, type Tone } from '../parts/status';
import { Prose } from '../parts/text';
import { duration, sentence } from '../parts/units';
import { diffUrl, Place, placeOf } from './diff/places';

export type Finding = StepView['findings'][number] & { by?: string };

const toneOf = (severity: string): Tone => (severity === 'high' ? 'bad' : severity === 'medium' ? 'call' : 'idle');

export const Severity = ({ severity }: Pick<Finding, 'severity'>): ReactNode => (
  <Badge tone={toneOf(severity)}>{sentence(severity)}</Badge>
);

/** With `urlOf`, each links to its line. Without, each is where such a link leads. */
export const Findings = ({ findings, urlOf }: { findings: Finding[]; urlOf?: (place: string) => string }): ReactNode =>
  findings.length > 0 && (
    <ul className="findings">
      {findings.map((finding, index) => {
        const place = placeOf(finding);
        return (
          <li key={index} className={toneOf(finding.severity)}>
            {!urlOf && <Place name={place} />}
            <div className="row">
              <Severity severity={finding.severity} />
              {finding.by && <strong>{finding.by}</strong>}
              <span className="mono muted">{urlOf && place ? <Link to={urlOf(place)}>{place}</Link> : place}</span>
            </div>
            <Prose text={finding.note} />
          </li>
        );
      })}
    </ul>
  );

export function StepFindings({ run, step }: { run: Run; step: StepView }): ReactNode {
  const judged = run.detail.changes.find(({ judgedBy }) => judgedBy.includes(run.steps.indexOf(step) + 1));
  return <Findings findings={step.findings} urlOf={(place) => diffUrl(run.id, place, judged?.commit)} />;
}

export const Checks = ({ checks }: Pick<StepView, 'checks'>): ReactNode =>
  checks.length > 0 && (
    <ul className="checks">
      {checks.map((check, index) => (
        <li key={index}>
          <Mark tone={check.exitCode === 0 ? 'good' : check.tolerated ? 'call' : 'bad'} />
          <code>{check.command}</code>
          <span className="about">
            {describeCheck(check)}, {duration(check.durationMs)}
          </span>
        </li>
      ))}
    </ul>
  );
