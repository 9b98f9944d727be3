import type { StatsView } from '@andon/protocol';
import type { ReactNode } from 'react';
import { Card, Facts } from '../parts/layout';
import { Empty } from '../parts/states';
import { counted, dollars, duration, number } from '../parts/units';
import { Columns } from './charts';
import { periodsOf } from './periods';

const dayName = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

const figure = (value: string, note: string): ReactNode => (
  <>
    {value} <span className="about">{note}</span>
  </>
);

export function Deliveries({ stats, days }: { stats: StatsView; days: number }): ReactNode {
  const { runs, repairs, opened, open, accepted, closed, costUsd, costPerAcceptedUsd, medianTimeToMergeMs } = stats;
  const [length, unit] = days > 31 ? [7, 'week'] : [1, 'day'];
  const periods = periodsOf(stats.days, days, length, Date.now()).map((period) => ({
    ...period,
    label: dayName.format(new Date(period.day)),
  }));
  const figures = {
    Runs: figure(number(runs), counted(repairs, 'repair')),
    'Pull requests opened': figure(number(opened), `${number(open)} still open`),
    Accepted: figure(number(accepted), `${number(closed)} closed unmerged`),
    'Cost per accepted': figure(
      costPerAcceptedUsd === null ? '–' : dollars(costPerAcceptedUsd),
      `${dollars(costUsd)} with delivery on`,
    ),
    'Time to merge': figure(medianTimeToMergeMs === null ? '–' : duration(medianTimeToMergeMs), 'median'),
  };
  return (
    <>
      <Facts large facts={figures} />
      <div className="columns">
        <Card
          title="Opened and accepted"
          about={`Pull requests, by the ${unit} their run began. Accepted means merged.`}
        >
          {opened === 0 ? (
            <Empty title="No pull request was opened">A project opens them once its delivery is on.</Empty>
          ) : (
            <Columns
              series={[
                { name: 'opened', tone: 'idle' },
                { name: 'accepted', tone: 'good' },
              ]}
              groups={periods.map((period) => ({ label: period.label, values: [period.opened, period.accepted] }))}
              format={number}
            />
          )}
        </Card>
        <Card
          title="Cost per accepted pull request"
          about={`By ${unit}, failed runs included. It falls as open ones are merged.`}
        >
          {accepted === 0 ? (
            <Empty title="No pull request was merged" />
          ) : (
            <Columns
              series={[{ name: 'cost', tone: 'busy' }]}
              groups={periods.map((period) => ({
                label: period.label,
                values: [period.accepted ? period.costUsd / period.accepted : null],
              }))}
              format={dollars}
            />
          )}
        </Card>
      </div>
    </>
  );
}
