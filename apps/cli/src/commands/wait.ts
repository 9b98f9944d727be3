import type { Command } from 'commander';
import { conclude } from '../runs/conclude';
import { findRun } from '../connect';
import { follow, leave } from '../runs/follow';
import { command, JSON_OPTION, type JsonOption, RUN_ARGUMENT, RUN_EXIT_CODES } from './define';

export const wait: Command = command('wait', 'Follow a run until it ends or needs you', {
  more: `It ends like \`run\`, and creates the branch of a ready run. ${RUN_EXIT_CODES}`,
  examples: ['andon wait run-4f7c2e9a1b'],
})
  .argument(...RUN_ARGUMENT)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    const { connection, run } = await findRun(name);
    process.on('SIGINT', () => leave(run.id));
    await conclude(connection, await follow(connection, run), json);
  });
