import type { Command } from 'commander';
import { resolve } from 'node:path';
import { print, printJson } from '../terminal/output';
import { oneLine } from '../terminal/text';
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
