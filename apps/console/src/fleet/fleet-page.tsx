import type { ServiceStatus } from '@andon/protocol';
import { useState, type ReactNode } from 'react';
import { useLive } from '../api/live';
import { useRead } from '../api/client';
import { Events } from '../audit/events';
import { Card, Page, Table } from '../parts/layout';
import { Empty, Loaded } from '../parts/states';
import { Badge } from '../parts/status';
import { counted, duration, number } from '../parts/units';

const EVERY_MS = 2000;

const Service = ({ service }: { service: ServiceStatus }): ReactNode => (
  <tr>
    <td>
      <strong>{service.name}</strong>
    </td>
    <td>{service.replicas > 0 ? <Badge tone="good">{service.replicas} up</Badge> : <Badge tone="bad">None</Badge>}</td>
    <td className="wide summary clipped mono muted">{service.workers.map(({ id }) => id).join(', ')}</td>
    <td className="number">{number(service.running)}</td>
    <td className="number">{number(service.queued)}</td>
    <td className="number">{service.oldestWaitSeconds === null ? '–' : duration(service.oldestWaitSeconds * 1000)}</td>
  </tr>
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
            <Table
              label="Services"
              columns={['Service', 'Replicas', '~Processes', '#Running', '#Queued', '#Oldest wait']}
            >
              {services.map((service) => (
                <Service key={service.name} service={service} />
              ))}
            </Table>
          </div>
        )}
      </Loaded>
      <LiveEvents />
    </Page>
  );
}
