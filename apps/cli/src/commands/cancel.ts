import type { Command } from 'commander';
import { findRun } from '../connect';
import { print, printJson } from '../terminal/output';
import { summary } from '../terminal/summary';
import { command, JSON_OPTION, type JsonOption, RUN_ARGUMENT } from './define';

export const cancel: Command = command('cancel', 'Cancel a run', {
  more: 'It cannot be resumed. Its log and its work so far are kept.',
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
