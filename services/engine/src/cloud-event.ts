import { subjects, type EventView } from '@andon/protocol';
import type { EventRow } from '@andon/store';
import { traceparentOf } from '@andon/telemetry';

export interface Publication {
  subject: string;
  payload: Buffer;
}

/** Adds a member to the JSON of an object that has some already, without reading or writing the rest again. */
const withMember = (object: string, name: string, json: string): string => `${object.slice(0, -1)},"${name}":${json}}`;

/** An event that is too large for the bus goes without its `data`, or it would hold up all later ones. */
export function cloudEventOf({ body, hash }: EventRow, maxBytes: number): Publication {
  const { stream, runId, seq, type, version, at } = JSON.parse(body) as EventView;
  const attributes = JSON.stringify({
    specversion: '1.0',
    id: `${stream}:${seq}`,
    source: `/andon/${stream}`,
    type: `andon.${type}`,
    time: at,
    datacontenttype: 'application/json',
    dataschema: runId ? `urn:andon:event:${type}:${version}` : undefined,
    traceparent: runId ? traceparentOf(runId) : undefined,
  });
  const whole = Buffer.from(withMember(attributes, 'data', withMember(body, 'hash', `"${hash}"`)));
  return { subject: subjects.event(stream, type), payload: whole.length > maxBytes ? Buffer.from(attributes) : whole };
}
