import type { Command } from 'commander';
import { findRun } from '../runs/find-run';
import { reportRecorded } from '../runs/recorded';
import { projectFileNow } from '../runs/repository';
import { ALLOW_PROTECTED_OPTION, command, JSON_OPTION, type JsonOption, RUN_ARGUMENT } from './define';

export const retry: Command = command('retry', 'Continue a run after an outage, a fault or a spent budget', {
  more: 'It reads config.yaml again, and the andon.yaml of a local repository. It skips no review.',
  examples: ['andon retry run-4f7c2e9a1b', "andon retry run-4f7c2e9a1b --allow-protected 'infra/**'"],
})
  .argument(...RUN_ARGUMENT)
  .option(...ALLOW_PROTECTED_OPTION)
  .option(...JSON_OPTION)
  .action(async (name: string, { allowProtected, json }: JsonOption & { allowProtected?: string[] }) => {
    const { connection, run } = await findRun(name);
    reportRecorded(
      await connection.api.retry(run.id, { projectFile: await projectFileNow(run), allowProtected }),
      json,
    );
  });
