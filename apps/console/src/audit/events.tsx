import type { EventView } from '@andon/protocol';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { Dialog } from '../parts/forms';
import { Table } from '../parts/layout';
import { Output } from '../parts/text';
import { Moment } from '../parts/time';

const SUMMARY_FIELDS = [
  'node',
  'guard',
  'outcome',
  'code',
  'cause',
  'name',
  'path',
  'role',
  'scorer',
  'worker',
  'commit',
];

function summaryOf({ data }: EventView): string {
  const fields: Record<string, unknown> = { ...data, ...(typeof data.reason === 'object' && data.reason) };
  return SUMMARY_FIELDS.map((name) => fields[name])
    .filter((value) => typeof value === 'string')
    .map((value) => value.replace(/^([0-9a-f]{7})[0-9a-f]{33,}$/, '$1'))
    .join(' · ');
}

export function Events({ events }: { events: EventView[] }): ReactNode {
  const [opened, open] = useState<EventView>();
  return (
    <>
      <Table label="Events" columns={['Type', 'Subject', 'About', 'Actor', '#Time']}>
        {events.map((event) => (
          <tr key={event.hash} className="nowrap wraps event">
            <td>
              <button type="button" className="plain" onClick={() => open(event)}>
                {event.type}
              </button>
            </td>
            <td className="mono">
              {event.runId ? <Link to={`/runs/${event.runId}`}>{event.runId}</Link> : event.stream}{' '}
              <span className="muted">#{event.seq}</span>
            </td>
            <td className="summary clipped">{summaryOf(event)}</td>
            <td className="muted">{event.actor}</td>
            <td className="number muted">
              <Moment at={event.at} />
            </td>
          </tr>
        ))}
      </Table>
      {opened && (
        <Dialog title={opened.type} onClose={() => open(undefined)}>
          <Output text={JSON.stringify(opened, null, 2)} />
        </Dialog>
      )}
    </>
  );
}
