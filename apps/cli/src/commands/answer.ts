import type { Command } from 'commander';
import { findRun } from '../connect';
import { reportResumed } from '../runs/conclude';
import { command, filled, JSON_OPTION, type JsonOption, RUN_ARGUMENT } from './define';

const CONSENT = 'I allow this change to the verify commands.';

export const answer: Command = command('answer', "Answer a run's question, so that it goes on", {
  more: "The step that asked runs again with your text. After a guard's refusal or exhausted retries, the writer gets one more attempt.",
  examples: ['andon answer run-4f7c2e9a1b "It happens only with more than 50 rows"'],
})
  .usage('[options] <run> [text]')
  .argument(...RUN_ARGUMENT)
  .argument('[text...]', 'your answer, in quotes')
  .option('--file <path>', 'read the answer from a file, or from standard input with -', filled)
  .option('--allow', 'consent to the change that stopped the run with verify_changed')
  .option(...JSON_OPTION)
  .action(
    async (
      name: string,
      words: string[],
      { file, allow = false, json }: JsonOption & { file?: string; allow?: boolean },
    ) => {
      const given = allow && words.length === 0 && file === undefined ? [CONSENT] : words;
      const text = await (await import('../runs/given-text')).readAnswer(given, file);
      const { connection, run } = await findRun(name);
      reportResumed(await connection.once((api, key) => api.answer(run.id, { text, allow }, key)), json);
    },
  );
