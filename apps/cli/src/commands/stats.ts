import type { StatsView } from '@andon/protocol';
import type { Command } from 'commander';
import { withApi } from '../connect';
import { print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { dollars, duration } from '../terminal/units';
import { command, filled, JSON_OPTION, type JsonOption, wholeNumber } from './define';

const NOTHING_MERGED = 'nothing merged yet';

const rowsOf = (found: StatsView): string[][] => [
  ['Runs', `${found.runs}, of which repairs: ${found.repairs}`],
  ['Pull requests opened', String(found.opened)],
  ['Accepted (merged)', String(found.accepted)],
  ['Closed without a merge', String(found.closed)],
  ['Still open', String(found.open)],
  ['With an approval', String(found.approved)],
  ['With changes requested', String(found.changesRequested)],
  ['Cost of runs for delivery', dollars(found.costUsd)],
  ['Cost per accepted', found.costPerAcceptedUsd === null ? NOTHING_MERGED : dollars(found.costPerAcceptedUsd)],
  ['Median time to merge', found.medianTimeToMergeMs === null ? NOTHING_MERGED : duration(found.medianTimeToMergeMs)],
];

export const stats: Command = command('stats', 'Count pull requests opened and accepted, and what they cost', {
  more: 'Accepted means merged by a person. The cost includes repairs, and runs that opened nothing.',
  examples: ['andon stats', 'andon stats --project shop --days 30'],
})
  .option('--project <name>', 'only this project', filled)
  .option('--days <number>', 'only runs that started in the last so many days', wholeNumber(1, 3660))
  .option(...JSON_OPTION)
  .action(async ({ json, ...query }: JsonOption & { project?: string; days?: number }) => {
    const found = await withApi((api) => api.stats(query));
    return json ? printJson(found) : print(...table(rowsOf(found)));
  });
