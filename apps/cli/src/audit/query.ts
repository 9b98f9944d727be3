import { Refusal } from '@andon/home';
import { auditFilterSchema, sqlReaderSchema, type AuditFilter, type EventView } from '@andon/protocol';
import { connect } from '../connect';
import type { JsonOption } from '../commands/define';
import { findRun } from '../runs/find-run';
import { linesOf } from '../terminal/lines';
import { colors, note, pour, print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { clip, oneLine } from '../terminal/text';
import { download, printBytes } from './download';
import { instantOf } from './time';

const HEADINGS = ['TIME', 'STREAM', 'SEQ', 'TYPE', 'ACTOR', 'DATA'];
/** Columns are aligned within this many rows, so that a table of any length streams. */
const ROWS_AT_ONCE = 1000;
const MAX_DATA_SHOWN = 80;

export interface QueryOptions extends AuditFilter, JsonOption {
  limit?: number;
  format?: 'table' | 'jsonl' | 'csv';
}

function filterOf({ project, actor, type, commit, since, until }: QueryOptions): AuditFilter {
  const times = {
    since: since && instantOf(since, 'since', Date.now()),
    until: until && instantOf(until, 'until', Date.now()),
  };
  if (times.since && times.until && times.since >= times.until) {
    throw new Refusal('bad_usage', '--since must be before --until.');
  }
  const { data, error } = auditFilterSchema.safeParse({ project, actor, type, commit, ...times });
  if (data) return data;
  throw new Refusal('bad_usage', `--${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}.`);
}

function rowOf({ at, stream, seq, type, actor, data }: EventView): string[] {
  const facts = Object.entries(data)
    .filter(([, value]) => typeof value !== 'object')
    .map(([name, value]) => `${name}=${String(value).replace(/^([0-9a-f]{12})[0-9a-f]{28,}$/, '$1')}`);
  return [...[at, stream, String(seq), type, actor].map(oneLine), clip(oneLine(facts.join(' ')), MAX_DATA_SHOWN)];
}

async function printTable(bytes: AsyncIterable<Buffer>): Promise<void> {
  let rows = [HEADINGS.map((heading) => colors.dim(heading))];
  let matched = false;
  for await (const line of linesOf(bytes)) {
    if (rows.length >= ROWS_AT_ONCE) {
      await pour(`${table(rows).join('\n')}\n`);
      rows = [];
    }
    rows.push(rowOf(JSON.parse(line) as EventView));
    matched = true;
  }
  if (matched) print(...table(rows));
  else note('No event matches.');
}

export async function query(options: QueryOptions): Promise<void> {
  const { json, format = json ? 'jsonl' : 'table', limit } = options;
  const filter = filterOf(options);
  const { connection, run } = options.run
    ? await findRun(options.run)
    : { connection: await connect(), run: undefined };
  const parameters = { ...filter, run: run?.id, last: limit?.toString(), format: format === 'csv' ? 'csv' : 'jsonl' };
  const search = new URLSearchParams(
    Object.entries(parameters).filter((entry): entry is [string, string] => !!entry[1]),
  );
  const bytes = download(connection.api, `audit/events/download?${search.toString()}`);
  await (format === 'table' ? printTable(bytes) : printBytes(bytes));
}

export async function printReader({ json }: JsonOption): Promise<void> {
  const reader = await (await connect()).api.send(sqlReaderSchema, 'POST', 'audit/sql-reader', {});
  if (json) return printJson(reader);
  print(oneLine(reader.url));
  note(`It can read ${reader.views.join(', ')}. The password is not shown again, and any earlier one has ended.`);
}
