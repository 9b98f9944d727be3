import type { Command } from 'commander';
import { findRun } from '../runs/find-run';
import { print, printJson } from '../terminal/output';
import { summary } from '../terminal/summary';
import { command, JSON_OPTION, type JsonOption, RUN_ARGUMENT } from './define';

export const cancel: Command = command('cancel', 'End a run for good', {
  more: 'Its log and its work so far are kept.',
  examples: ['andon cancel run-4f7c2e9a1b'],
})
  .argument(...RUN_ARGUMENT)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    const { connection, run } = await findRun(name);
    const cancelled = await connection.once((api) => api.cancel(run.id));
    if (json) printJson(cancelled);
    else print(...summary(cancelled, false));
  });
