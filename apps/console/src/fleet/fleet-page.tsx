import type { ServiceStatus } from '@andon/protocol';
import { useState, type ReactNode } from 'react';
import { useLive } from '../api/live';
import { useRead } from '../api/client';
import { Events } from '../audit/events';
import { Card, Page } from '../parts/layout';
import { Empty, Loaded } from '../parts/states';
import { Badge } from '../parts/status';
import { counted, duration, number } from '../parts/units';
import { Table } from '../parts/table';

const EVERY_MS = 2000;

const Services = ({ services }: { services: ServiceStatus[] }): ReactNode => (
  <Table
    label="Services"
    rows={services}
    columns={[
      ['Service', '', ({ name }) => <strong>{name}</strong>],
      [
        'Replicas',
        '',
        ({ replicas }) => <Badge tone={replicas ? 'good' : 'bad'}>{replicas ? `${replicas} up` : 'None'}</Badge>,
      ],
      ['Processes', 'wide summary clipped mono muted', ({ workers }) => workers.map(({ id }) => id).join(', ')],
      ['Running', 'number', ({ running }) => number(running)],
      ['Queued', 'number', ({ queued }) => number(queued)],
      ['Oldest wait', 'number', ({ oldestWaitSeconds: wait }) => (wait === null ? '–' : duration(wait * 1000))],
    ]}
  />
);

function LiveEvents(): ReactNode {
  const newest = useLive('events');
  const [paused, setPaused] = useState<typeof newest>();
  const pause = (
    <button type="button" onClick={() => setPaused(paused ? undefined : newest)}>
      {paused ? 'Resume' : 'Pause'}
    </button>
  );
  return (
    <Card title="Live events" about="The last hundred, newest first." actions={pause}>
      {newest.length === 0 ? <Empty title="Nothing has happened yet" /> : <Events events={paused ?? newest} />}
    </Card>
  );
}

export function FleetPage(): ReactNode {
  const query = useRead(['status'], (api) => api.status(), EVERY_MS);
  const { data } = query;
  return (
    <Page title="Fleet" about={data && `${counted(data.activeRuns, 'active run')}, ${number(data.pausedRuns)} paused.`}>
      <Loaded query={query}>
        {({ services }) => (
          <div className="card flush">
            <Services services={services} />
          </div>
        )}
      </Loaded>
      <LiveEvents />
    </Page>
  );
}
