import type { EventView } from '@andon/protocol';
import type { Command } from 'commander';
import { connect } from '../api/connect';
import { findRun } from '../runs/find-run';
import { colors, pour } from '../terminal/output';
import { clip, inertJson, oneLine } from '../terminal/text';
import { command, JSON_OPTION, type JsonOption, RUN_ARGUMENT } from './define';

const LONG_POLL_MS = 20_000;
const MAX_DATA_SHOWN = 120;

function describe({ at, stream, seq, type, actor, data }: EventView): string {
  const simple = Object.entries(data).filter(([, value]) => typeof value !== 'object');
  const facts = simple.map(
    ([name, value]) => `${name}=${String(value).replace(/^([0-9a-f]{12})[0-9a-f]{28,}$/, '$1')}`,
  );
  const head = [oneLine(at), oneLine(stream), String(seq).padStart(3), oneLine(type).padEnd(14)].join('  ');
  return `${head}  ${colors.dim(clip(oneLine([`by ${actor}`, ...facts].join(' ')), MAX_DATA_SHOWN))}`;
}

export const events: Command = command('events', 'Print the event log, of one run or of all', {
  examples: ['andon events run-4f7c2e9a1b', 'andon events --follow --json'],
})
  .argument('[run]', RUN_ARGUMENT[1])
  .option('--follow', 'keep printing new events until Ctrl-C')
  .option(JSON_OPTION[0], 'print each event whole, as JSON Lines')
  .action(async (name: string | undefined, { follow, json }: JsonOption & { follow?: boolean }) => {
    const { connection, run } =
      name === undefined ? { connection: await connect(), run: undefined } : await findRun(name);
    for (let after: string | undefined; ;) {
      const query = { run: run?.id, after };
      const page = await (follow
        ? connection.patiently((api) => api.events({ ...query, waitMs: LONG_POLL_MS }))
        : connection.api.events(query));
      if (page.events.length === 0 && !follow) return;
      await pour(page.events.map((event) => `${json ? inertJson(event) : describe(event)}\n`).join(''));
      after = page.cursor;
    }
  });
