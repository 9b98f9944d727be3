import type { Command } from 'commander';
import { resolve } from 'node:path';
import { print, printJson } from '../terminal/output';
import { oneLine } from '../terminal/text';
import { counted } from '../terminal/units';
import { command, filled, JSON_OPTION, type JsonOption } from './define';

export const backup: Command = command('backup', 'Write the database to a file', {
  more: 'The services can keep running. Keys and settings are not in the database, so back them up separately.',
  examples: ['andon backup andon.dump'],
})
  .argument('<file>', 'a file that does not exist yet', filled)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    const file = resolve(name);
    const { bytes, notIncluded } = await (await import('@andon/host/backups')).writeBackup(process.env, file);
    if (json) return printJson({ file, bytes, notIncluded });
    print(
      `Wrote ${oneLine(file)} (${Math.ceil(bytes / 1000).toLocaleString('en')} kB). It does not include these, so back them up separately:`,
      ...notIncluded.map((path) => `  ${oneLine(path)}`),
      '  ANDON_CREDENTIALS_KEY and ANDON_AUDIT_KEY, if you set them',
    );
  });

export const restore: Command = command('restore', 'Read a backup into a new home or database', {
  more: 'It overwrites nothing, brings the data up to this release, and checks every chain of events.',
  examples: ['ANDON_HOME=~/andon-restored andon restore andon.dump'],
})
  .argument('<file>', 'a file that `andon backup` wrote', filled)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    const restored = await (await import('@andon/host/backups')).restoreBackup(process.env, resolve(name));
    if (json) return printJson(restored);
    print(
      `Restored and checked ${counted(restored.runs, 'run')} and ${counted(restored.events, 'event')}. Unfinished runs go on when the services start.`,
      'First put back config.yaml, credentials.key and audit/signing-key.pem, or their variables.',
      'If the log had gone further than this backup, repeat any later purge and run `andon audit restart`.',
    );
  });
