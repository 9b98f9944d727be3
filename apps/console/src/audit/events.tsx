import type { EventView } from '@andon/protocol';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { Dialog } from '../parts/forms';
import { Output } from '../parts/text';
import { Moment } from '../parts/time';
import { Table } from '../parts/table';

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

const subjectOf = ({ runId, stream, seq }: EventView): ReactNode => (
  <>
    {runId ? <Link to={`/runs/${runId}`}>{runId}</Link> : stream} <span className="muted">#{seq}</span>
  </>
);

export function Events({ events }: { events: EventView[] }): ReactNode {
  const [opened, open] = useState<EventView>();
  const typeOf = (event: EventView): ReactNode => (
    <button type="button" className="plain" onClick={() => open(event)}>
      {event.type}
    </button>
  );
  return (
    <>
      <Table
        label="Events"
        rows={events}
        keyOf={({ hash }) => hash}
        rowStyle="nowrap wraps event"
        columns={[
          ['Type', '', typeOf],
          ['Subject', 'mono', subjectOf],
          ['About', 'summary clipped', summaryOf],
          ['Actor', 'muted', ({ actor }) => actor],
          ['Time', 'number muted', ({ at }) => <Moment at={at} />],
        ]}
      />
      {opened && (
        <Dialog title={opened.type} onClose={() => open(undefined)}>
          <Output text={JSON.stringify(opened, null, 2)} />
        </Dialog>
      )}
    </>
  );
}
