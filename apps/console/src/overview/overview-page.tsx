import type { Flow } from '@andon/protocol';
import type { ReactNode } from 'react';
import { useRead } from '../api/client';
import { options, useFilters } from '../parts/forms';
import { Card, Page } from '../parts/layout';
import { Empty, Loaded } from '../parts/states';
import { counted, duration, number, sentence } from '../parts/units';
import { ProjectFilter } from '../projects/projects';
import { Scorers } from '../scores/scores';
import { Bars } from './charts';
import { Deliveries } from './deliveries';

const PERIODS = { '7': 'Last 7 days', '30': 'Last 30 days', '91': 'Last 13 weeks', '364': 'Last 52 weeks' };
const EVERY_MS = 30_000;

function Flows({ flow: { runs, examined, stops, steps } }: { flow: Flow }): ReactNode {
  const scope = examined < runs ? `the newest ${number(examined)} of ${counted(runs, 'run')}` : counted(runs, 'run');
  return (
    <div className="columns">
      <Card title="Where runs stop" about={`Every stop for a person, answered or not, in ${scope}.`}>
        {stops.length === 0 ? (
          <Empty title="No run has stopped" />
        ) : (
          <Bars
            series={[{ name: 'stops', tone: 'call' }]}
            rows={stops.map(({ code, count }) => ({ label: sentence(code), values: [count], text: number(count) }))}
          />
        )}
      </Card>
      <Card title="Time per step" about={`Without the wait in a queue, in ${scope}.`}>
        {steps.length === 0 ? (
          <Empty title="No step has finished" />
        ) : (
          <Bars
            series={[
              { name: 'median', tone: 'busy' },
              { name: '90th percentile', tone: 'idle' },
            ]}
            rows={steps.map(({ node, medianMs, p90Ms }) => ({
              label: node,
              values: [medianMs, p90Ms],
              text: (
                <>
                  {duration(medianMs)} <span className="muted wide">/ {duration(p90Ms)}</span>
                </>
              ),
            }))}
          />
        )}
      </Card>
    </div>
  );
}

export function OverviewPage(): ReactNode {
  const [{ days: asked = '', project }, change] = useFilters();
  const days = Object.hasOwn(PERIODS, asked) ? asked : '30';
  const filters = (
    <>
      <ProjectFilter />
      <select aria-label="Period" value={days} onChange={({ target }) => change({ days: target.value })}>
        {options(Object.entries(PERIODS))}
      </select>
    </>
  );
  return (
    <Page title="Overview" actions={filters}>
      <Loaded query={useRead(['stats', days, project], (api) => api.stats({ days, project }), EVERY_MS)}>
        {(stats) => <Deliveries stats={stats} days={Number(days)} />}
      </Loaded>
      <Loaded query={useRead(['flow', days, project], (api) => api.flow({ days, project }), EVERY_MS)}>
        {(flow) => <Flows flow={flow} />}
      </Loaded>
      <Scorers days={days} project={project} />
    </Page>
  );
}
