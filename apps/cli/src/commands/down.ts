import { homeOf } from '@andon/home';
import type { Command } from 'commander';
import { print, printJson } from '../terminal/output';
import { command, JSON_OPTION, type JsonOption } from './define';

export const down: Command = command('down', "Stop this machine's services", {
  more: 'No run is lost: unfinished runs go on when the services next start.',
  examples: ['andon down'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const stopped = await (await import('@andon/host')).stopByUser(homeOf(process.env));
    if (json) printJson({ stopped });
    else print(stopped ? 'Stopped. Unfinished runs go on when the services next start.' : 'Andon was not running.');
  });
