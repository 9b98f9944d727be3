import type { RunDetail } from '@andon/protocol';
import type { ReactNode } from 'react';
import type { Run } from '../api/runs';
import { Fold } from '../parts/layout';
import { Empty } from '../parts/states';
import { Badge } from '../parts/status';
import { Prose } from '../parts/text';
import { counted, dollars, number, sentence } from '../parts/units';
import { Table } from '../parts/table';

type Guard = RunDetail['guards'][number];

function amountOf([name, value]: [string, number]): string {
  const words = name.replace(/MicroUsd$/, '').replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return `${words} ${name.endsWith('MicroUsd') ? dollars(value / 1e6) : number(value)}`;
}

function verdictOf({ refusal, sentBack }: Guard): ReactNode {
  if (!refusal) return <Badge tone="good">Passed</Badge>;
  return sentBack ? <Badge tone="call">Sent back</Badge> : <Badge tone="bad">Refused</Badge>;
}

const examinedBy = (guard?: Guard): string =>
  Object.entries(guard?.examined ?? {})
    .map(amountOf)
    .join(' · ');

const detailsOf = (guard: Guard): ReactNode => (
  <>
    <span className="muted">{examinedBy(guard)}</span>
    {guard.refusal && <Prose text={guard.refusal.message} />}
  </>
);

function Records({ run, name, records }: { run: Run; name: string; records: Guard[] }): ReactNode {
  const stepOf = (guard: Guard): string => {
    const step = run.steps[(guard.step ?? 0) - 1];
    return step ? `${step.node}${step.attempt > 1 ? ` #${step.attempt}` : ''}` : 'the run';
  };
  const refusals = records.filter(({ refusal }) => refusal).length;
  const summary = (
    <>
      <strong className="nowrap">{sentence(name)}</strong>
      <span className="muted clipped grow">
        <span className="wide">{examinedBy(records.at(-1))}</span>
      </span>
      {refusals > 0 && <Badge tone="bad">{counted(refusals, 'refusal')}</Badge>}
      {refusals < records.length && <Badge tone="good">{records.length - refusals} passed</Badge>}
    </>
  );
  return (
    <Fold className="fold guard" summary={summary}>
      <Table
        label={sentence(name)}
        rows={records}
        columns={[
          ['Step', 'nowrap', stepOf],
          ['Verdict', '', verdictOf],
          ['Examined', 'main', detailsOf],
        ]}
      />
    </Fold>
  );
}

/** Guards that refused something come first. */
export function Guards({ run }: { run: Run }): ReactNode {
  const { guards } = run.detail;
  if (guards.length === 0) return <Empty title="No guard has run yet" />;
  const names = new Set([...guards.filter(({ refusal }) => refusal), ...guards].map(({ guard }) => guard));
  return (
    <ul className="card flush timeline" aria-label="Guards">
      <li className="attempt wide">Each guard, and what it examined last</li>
      {[...names].map((name) => (
        <li key={name}>
          <Records run={run} name={name} records={guards.filter(({ guard }) => guard === name)} />
        </li>
      ))}
    </ul>
  );
}
