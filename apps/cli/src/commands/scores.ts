import type { Command } from 'commander';
import type { ScoresOptions } from '../evals/scores';
import { command, filled, JSON_OPTION, wholeNumber } from './define';

export const scores: Command = command('scores', 'Show how a model graded finished runs', {
  more: 'Nothing is graded until you pass --grade, or set scoring.samplingRate in config.yaml. A score never changes a run.',
  examples: ['andon scores', 'andon scores --grade', 'andon scores run-3f2a --grade'],
})
  .argument('[run]', "one run's grades, with the reasons")
  .option('--grade', 'first grade that run, or else the ten that ended last, within scoring.dayCostUsd')
  .option('--days <n>', 'how far back to look', wholeNumber(1, 3650), 30)
  .option('--project <name>', "only this project's runs", filled)
  .option(...JSON_OPTION)
  .action(async (run: string | undefined, options: ScoresOptions) => {
    await (await import('../evals/scores')).showScores(run, options);
  });
