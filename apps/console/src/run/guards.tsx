import type { RunDetail } from '@andon/protocol';
import type { ReactNode } from 'react';
import type { Run } from '../api/runs';
import { Table } from '../parts/layout';
import { Empty } from '../parts/states';
import { Badge } from '../parts/status';
import { Prose } from '../parts/text';
import { dollars, number, sentence } from '../parts/units';

type Guard = RunDetail['guards'][number];

function amountOf([name, value]: [string, number]): string {
  const words = name.replace(/MicroUsd$/, '').replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return `${words} ${name.endsWith('MicroUsd') ? dollars(value / 1e6) : number(value)}`;
}

function Verdict({ guard: { refusal, sentBack } }: { guard: Guard }): ReactNode {
  if (!refusal) return <Badge tone="good">Passed</Badge>;
  return sentBack ? <Badge tone="call">Sent back</Badge> : <Badge tone="bad">Refused</Badge>;
}

export function Guards({ run }: { run: Run }): ReactNode {
  const { guards } = run.detail;
  if (guards.length === 0) return <Empty title="No guard has run yet" />;
  const placeOf = (guard?: Guard): string => {
    const step = run.steps[(guard?.step ?? 0) - 1];
    return step ? `${step.node}${step.attempt > 1 ? ` #${step.attempt}` : ''}` : 'the run';
  };
  return (
    <div className="card flush">
      <Table label="Guards" columns={['Step', 'Guard', 'Verdict', 'Examined']}>
        {guards.map((guard, index) => (
          <tr key={index}>
            <td className="nowrap muted">{placeOf(guard)}</td>
            <td className="nowrap">{sentence(guard.guard)}</td>
            <td>
              <Verdict guard={guard} />
            </td>
            <td className="main">
              <div className="dotted muted">
                {Object.entries(guard.examined).map((entry) => (
                  <span key={entry[0]}>{amountOf(entry)}</span>
                ))}
              </div>
              {guard.refusal && <Prose text={guard.refusal.message} />}
            </td>
          </tr>
        ))}
      </Table>
    </div>
  );
}
