import type { EventView } from '@andon/protocol';
import { stringify } from 'csv-stringify/sync';

const COLUMNS = ['at', 'stream', 'runId', 'seq', 'type', 'version', 'actor', 'data', 'previousHash', 'hash'];

/** The byte-order mark makes a spreadsheet read it as UTF-8. */
export const CSV_HEADER: string = stringify([COLUMNS], { bom: true });

/** A cell that a spreadsheet would take for a formula gets a leading apostrophe. */
export const csvOf = (events: EventView[]): string =>
  stringify(events, { columns: COLUMNS, quoted_string: true, escape_formulas: true });
