import { projectFileNow } from '@andon/host/repository';
import type { Command } from 'commander';
import { findRun } from '../connect';
import { reportResumed } from '../runs/conclude';
import { print, printJson } from '../terminal/output';
import { summary } from '../terminal/summary';
import {
  ALLOW_PROTECTED_OPTION,
  command,
  dollarAmount,
  filled,
  JSON_OPTION,
  type JsonOption,
  RUN_ARGUMENT,
} from './define';

type AnswerOptions = JsonOption & { file?: string; allow?: boolean };
type RetryOptions = JsonOption & { allowProtected?: string[]; maxCost?: number };

const CONSENT = 'I allow this change to the verify commands.';

export const answer: Command = command('answer', "Answer a run's question, so that it continues", {
  more: "The step that asked runs again with your text. After a guard's refusal or exhausted retries, the writer gets one more attempt.",
  examples: ['andon answer run-4f7c2e9a1b "It happens only with more than 50 rows"'],
})
  .usage('[options] <run> [text]')
  .argument(...RUN_ARGUMENT)
  .argument('[text...]', 'your answer, in quotes')
  .option('--file <path>', 'read the answer from a file, or from standard input with -', filled)
  .option('--allow', 'consent to the change that stopped the run with verify_changed')
  .option(...JSON_OPTION)
  .action(async (name: string, words: string[], { file, allow = false, json }: AnswerOptions) => {
    const given = allow && words.length === 0 && file === undefined ? [CONSENT] : words;
    const text = await (await import('../runs/given-text')).readAnswer(given, file);
    const { connection, run } = await findRun(name);
    reportResumed(await connection.once((api, key) => api.answer(run.id, { text, allow }, key)), json);
  });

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
  .action(async (name: string, { allowProtected, maxCost, json }: RetryOptions) => {
    const { connection, run } = await findRun(name);
    const overrides = maxCost === undefined ? undefined : { runCostUsd: maxCost };
    const request = { projectFile: await projectFileNow(run), allowProtected, overrides };
    reportResumed(await connection.once((api, key) => api.retry(run.id, request, key)), json);
  });

export const cancel: Command = command('cancel', 'Cancel a run', {
  more: 'It cannot be resumed. Its log and its work so far are kept.',
  examples: ['andon cancel run-4f7c2e9a1b'],
})
  .argument(...RUN_ARGUMENT)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    const { connection, run } = await findRun(name);
    const cancelled = await connection.once((api) => api.cancel(run.id));
    if (json) printJson(cancelled);
    else print(...summary(cancelled, false));
  });
