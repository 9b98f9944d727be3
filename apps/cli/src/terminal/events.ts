import type { EventView } from '@andon/protocol';
import { linesOf } from './lines';
import { colors, note, write } from './output';
import { headings, table } from './table';
import { clip, oneLine } from './text';

/** Columns are aligned within this many rows, so that a table of any length streams. */
const ROWS_AT_ONCE = 1000;

const fieldsOf = ({ data }: EventView): string[] =>
  Object.entries(data)
    .filter(([, value]) => typeof value !== 'object')
    .map(([name, value]) => `${name}=${String(value).replace(/^([0-9a-f]{12})[0-9a-f]{28,}$/, '$1')}`);

export function eventLine(event: EventView): string {
  const { at, stream, seq, type, actor } = event;
  const head = [oneLine(at), oneLine(stream), String(seq).padStart(3), oneLine(type).padEnd(14)].join('  ');
  return `${head}  ${colors.dim(clip(oneLine([`by ${actor}`, ...fieldsOf(event)].join(' ')), 120))}`;
}

export async function printEventTable(jsonLines: AsyncIterable<Buffer>): Promise<void> {
  const rows = [headings('TIME', 'STREAM', 'SEQ', 'TYPE', 'ACTOR', 'DATA')];
  const flush = (): Promise<void> => write(`${table(rows.splice(0)).join('\n')}\n`);
  let matched = false;
  for await (const line of linesOf(jsonLines)) {
    if (rows.length >= ROWS_AT_ONCE) await flush();
    const event = JSON.parse(line) as EventView;
    const { at, stream, seq, type, actor } = event;
    rows.push([...[at, stream, String(seq), type, actor].map(oneLine), clip(oneLine(fieldsOf(event).join(' ')), 80)]);
    matched = true;
  }
  return matched ? flush() : note('No event matches.');
}
