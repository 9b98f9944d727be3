import { homeOf, Refusal } from '@andon/home';
import { filesToKeep } from '@andon/host/key-files';
import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { print, printJson } from '../terminal/output';
import { oneLine } from '../terminal/text';
import { command, filled, JSON_OPTION, type JsonOption } from './define';

export const backup: Command = command('backup', 'Write the database to a file', {
  more: 'The services may go on working. Keys and settings are not in the database: keep them apart.',
  examples: ['andon backup andon.dump'],
})
  .argument('<file>', 'a file that does not exist yet', filled)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    const [home, file] = [homeOf(process.env), resolve(name)];
    if (existsSync(file)) throw new Refusal('bad_usage', `${file} exists, and is not overwritten. Name a new file.`);
    const [{ withHomeDatabase }, { writeBackup }] = await Promise.all([
      import('@andon/host/database'),
      import('@andon/host/backups'),
    ]);
    const { bytes } = await withHomeDatabase(home, process.env, (databaseUrl) => writeBackup(databaseUrl, file));
    const notIncluded = filesToKeep(home);
    if (json) return printJson({ file, bytes, notIncluded });
    print(
      `Wrote ${oneLine(file)} (${Math.ceil(bytes / 1000).toLocaleString('en')} kB). It lacks these, so keep a copy of them apart:`,
      ...notIncluded.map((path) => `  ${oneLine(path)}`),
      '  ANDON_CREDENTIALS_KEY and ANDON_AUDIT_KEY, if you set them',
    );
  });
