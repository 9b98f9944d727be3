import { subjects } from '@andon/protocol';
import { viewOf, type EventRow } from '@andon/store';
import { traceparentOf } from '@andon/telemetry';

export interface Publication {
  subject: string;
  payload: string;
}

/** An event that is too large for the bus goes without its `data`, or it would hold up all later ones. */
export function cloudEventOf(row: EventRow, mostBytes: number): Publication {
  const event = viewOf(row);
  const { stream, runId, type } = event;
  const cloudEvent = {
    specversion: '1.0',
    id: `${stream}:${event.seq}`,
    source: `/andon/${stream}`,
    type: `andon.${type}`,
    time: event.at,
    datacontenttype: 'application/json',
    ...(runId && { dataschema: `urn:andon:event:${type}:${event.version}`, traceparent: traceparentOf(runId) }),
  };
  const whole = JSON.stringify({ ...cloudEvent, data: event });
  const payload = Buffer.byteLength(whole) > mostBytes ? JSON.stringify(cloudEvent) : whole;
  return { subject: subjects.event(stream, type), payload };
}
