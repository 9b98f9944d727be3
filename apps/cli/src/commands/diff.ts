import type { Command } from 'commander';
import { text } from 'node:stream/consumers';
import { findRun } from '../connect';
import { note, write, printJson } from '../terminal/output';
import { printPatch } from '../terminal/patch';
import { command, JSON_OPTION, type JsonOption, RUN_ARGUMENT } from './define';

export const diff: Command = command('diff', "Print a run's change against its base commit", {
  more: 'Sent to a file or a pipe, it is a patch for `git apply`.',
  examples: ['andon diff run-4f7c2e9a1b', 'andon diff run-4f7c2e9a1b > fix.patch'],
})
  .argument(...RUN_ARGUMENT)
  .option(...JSON_OPTION)
  .action(async (name: string, { json }: JsonOption) => {
    const { connection, run } = await findRun(name);
    const [{ isPurged }, { OMITTED_BYTES_PATTERN }] = await Promise.all([
      import('@andon/client'),
      import('@andon/protocol'),
    ]);
    const { id, baseCommit, change, files } = run;
    const patch = change
      ? await text(connection.api.read(change.diff)).catch((error: unknown) => {
          if (isPurged(error)) return error;
          throw error;
        })
      : '';
    const reviewed = change !== null && change.commit === run.reviewedCommit;
    const facts = { id, baseCommit, commit: change?.commit ?? null, reviewed, files };
    if (typeof patch !== 'string')
      return json ? printJson({ ...facts, diff: null, purged: true }) : note(patch.message);
    if (json) return printJson({ ...facts, diff: patch });
    if (!change) return note(`${id} has made no change. \`andon show ${id}\` says how far it got.`);

    if (process.stdout.isTTY || !new RegExp(OMITTED_BYTES_PATTERN, 'm').test(patch)) await printPatch(patch);
    else
      await write(await (await import('@andon/host/exact-patch')).applicablePatch(connection.api, run, change, patch));
    if (!reviewed) note(`This change has not been accepted: ${id} is ${run.status}.`);
  });
