import { EXIT, Refusal } from '@andon/home';
import type { Command } from 'commander';
import { randomUUID } from 'node:crypto';
import { findRun } from '../connect';
import { conclude } from '../runs/conclude';
import { follow, howToFollow, leave } from '../runs/follow';
import type { RunOptions } from '../runs/given-text';
import { note, print, printJson } from '../terminal/output';
import { clip, oneLine } from '../terminal/text';
import {
  ALLOW_PROTECTED_OPTION,
  command,
  dollarAmount,
  filled,
  JSON_OPTION,
  type JsonOption,
  RUN_ARGUMENT,
  RUN_EXIT_CODES,
} from './define';

export const run: Command = command('run', 'Take a ticket to a reviewed branch or a pull request', {
  more: `The run starts from a commit, and leaves your checkout as it is apart from one new branch. ${RUN_EXIT_CODES}`,
  examples: [
    'andon run "The export button drops the last row"',
    'andon run --file ticket.md --repo ../shop --ref SHOP-142 --detach',
    'andon run https://github.com/acme/shop/issues/42',
    'andon run "Count quantities" --workflow review --patch fix.diff',
  ],
})
  .usage('[options] [ticket]')
  .argument('[ticket...]', "what is wrong or wanted, in quotes, or an issue's URL")
  .option('--file <path>', 'read the ticket from a file, or from standard input with -', filled)
  .option('--repo <dir|url>', "the repository (default: the project's or the issue's, else the current folder)", filled)
  .option('--project <name>', 'a project that config.yaml declares', filled)
  .option('--base <ref>', "the commit to start from (default: HEAD, or a remote's default branch)", filled)
  .option('--workflow <name|file>', 'an installed workflow, or a workflow file', filled)
  .option('--ref <key>', "the ticket's name in your tracker", filled)
  .option('--patch <file>', 'a diff to start from, for a workflow such as review', filled)
  .option(...ALLOW_PROTECTED_OPTION)
  .option('--max-cost <dollars>', 'the most that this run may spend, within limits.runCostUsd', dollarAmount)
  .option('--idempotency-key <key>', 'if this command already started a run under the key, follow that one', filled)
  .option('--detach', "print the run's id, and leave the run going in the background")
  .option(...JSON_OPTION)
  .action(async (words: string[], options: RunOptions & JsonOption & { detach?: boolean }) => {
    const { idempotencyKey = randomUUID() } = options;
    const howToRepeat = `To try again without starting two runs, add --idempotency-key ${idempotencyKey}`;
    const nothingStarted = (): never => {
      note('\nNo run was started.');
      process.exit(EXIT.interrupted);
    };
    let onInterrupt: () => void = nothingStarted;
    process.on('SIGINT', () => onInterrupt());

    const [{ readNewRun }, { prepareRun }] = await Promise.all([
      import('../runs/given-text'),
      import('@andon/host/submit'),
    ]);
    const request = await readNewRun(words, options);
    const { connection, start } = await prepareRun(request, { env: process.env, note, idempotencyKey });

    // The request may already have started a run, and only the answer gives its id.
    let interrupted = false;
    onInterrupt = (): void => {
      note(
        interrupted
          ? `\nThe run may have started. ${howToRepeat}`
          : "\nWaiting for the run's id. Ctrl-C again leaves at once.",
      );
      if (interrupted) process.exit(EXIT.interrupted);
      interrupted = true;
    };
    const started = await start().catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === 'ambiguous_repository')
        throw new Refusal(error.code, `${error.message} Name one with --repo.`);
      throw error.exitCode === EXIT.failed
        ? new Refusal(error.code, `${error.message}\n${howToRepeat}`, EXIT.failed)
        : error;
    });
    onInterrupt = (): void => leave(started.id);
    if (interrupted) onInterrupt();

    if (!options.detach) {
      note(`${started.id}: ${clip(oneLine(started.title), 100)}`);
      return conclude(connection, await follow(connection, started), options.json);
    }
    if (options.json) printJson(started);
    else print(started.id);
    note(howToFollow(started.id));
  });

export const wait: Command = command('wait', 'Follow a run until it ends or needs you', {
  more: `Like \`run\`, it prints a summary, and creates the branch of a ready run. ${RUN_EXIT_CODES}`,
  examples: ['andon wait run-4f7c2e9a1b'],
})
  .argument(...RUN_ARGUMENT)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    const { connection, run } = await findRun(name);
    process.on('SIGINT', () => leave(run.id));
    await conclude(connection, await follow(connection, run), json);
  });
