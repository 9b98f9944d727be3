import { homeOf } from '@andon/home';
import { fileOf, writePrivate } from '@andon/host/files';
import { stopStack } from '@andon/host/stop';
import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { print, printJson } from '../terminal/output';
import { command, JSON_OPTION, type JsonOption } from './define';

export const down: Command = command('down', "Stop this machine's services", {
  more: 'No run is lost: unfinished runs go on when the services next start.',
  examples: ['andon down'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const home = homeOf(process.env);
    const [{ withChangeLock }, { runningStack }] = await Promise.all([
      import('@andon/host/ensure'),
      import('@andon/host/record'),
    ]);

    // The lock also waits for a stack that is still starting.
    const stopped =
      existsSync(fileOf(home, 'changeLock')) &&
      (await withChangeLock(home, async () => {
        writePrivate(fileOf(home, 'stopped'), '');
        const stack = runningStack(home);
        if (stack) await stopStack(home, stack);
        return stack !== undefined;
      }));

    if (json) printJson({ stopped });
    else print(stopped ? 'Stopped. Unfinished runs go on when the services next start.' : 'Andon was not running.');
  });
