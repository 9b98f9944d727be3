import type { StepView } from '@andon/protocol';
import type { ReactNode } from 'react';
import { Badge, Mark, type Tone } from '../parts/status';
import { Prose } from '../parts/text';
import { duration, sentence } from '../parts/units';

export type Finding = StepView['findings'][number] & { by?: string };

const SEVERITIES: Record<string, Tone> = { high: 'bad', medium: 'call' };

export const Findings = ({ findings }: { findings: Finding[] }): ReactNode =>
  findings.length > 0 && (
    <ul className="findings">
      {findings.map(({ file, line, severity, note, by }, index) => (
        <li key={index} className={SEVERITIES[severity] ?? 'idle'}>
          <div className="row">
            <Badge tone={SEVERITIES[severity] ?? 'idle'}>{sentence(severity)}</Badge>
            {by && <strong>{by}</strong>}
            <span className="mono muted">{line > 0 ? `${file}:${line}` : file}</span>
          </div>
          <Prose text={note} />
        </li>
      ))}
    </ul>
  );

export const Checks = ({ checks }: Pick<StepView, 'checks'>): ReactNode =>
  checks.length > 0 && (
    <ul className="checks">
      {checks.map(({ command, exitCode, durationMs, flaky }, index) => (
        <li key={index}>
          <Mark tone={exitCode === 0 ? 'good' : 'bad'} />
          <code>{command}</code>
          <span className="about">
            exit code {exitCode}, {duration(durationMs)}
            {flaky && ', flaky'}
          </span>
        </li>
      ))}
    </ul>
  );
