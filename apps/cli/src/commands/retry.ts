import { projectFileNow } from '@andon/host/repository';
import type { Command } from 'commander';
import { findRun } from '../connect';
import { reportResumed } from '../runs/conclude';
import { ALLOW_PROTECTED_OPTION, command, dollarAmount, JSON_OPTION, type JsonOption, RUN_ARGUMENT } from './define';

export const retry: Command = command('retry', 'Continue a run after an outage, a fault or a spent budget', {
  more: 'It reads config.yaml again, and the andon.yaml of a local repository. It skips no review.',
  examples: ['andon retry run-4f7c2e9a1b', "andon retry run-4f7c2e9a1b --allow-protected 'infra/**'"],
})
  .argument(...RUN_ARGUMENT)
  .option(...ALLOW_PROTECTED_OPTION)
  .option(
    '--max-cost <dollars>',
    'a new cap in dollars for all that the run spends (default: the cap it has)',
    dollarAmount,
  )
  .option(...JSON_OPTION)
  .action(
    async (
      name: string,
      { allowProtected, maxCost, json }: JsonOption & { allowProtected?: string[]; maxCost?: number },
    ) => {
      const { connection, run } = await findRun(name);
      const overrides = maxCost === undefined ? undefined : { runCostUsd: maxCost };
      const request = { projectFile: await projectFileNow(run), allowProtected, overrides };
      reportResumed(await connection.once((api, key) => api.retry(run.id, request, key)), json);
    },
  );
