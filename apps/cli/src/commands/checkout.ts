import { checkOut, localFolderOf } from '@andon/host/repository';
import type { Command } from 'commander';
import { resolve } from 'node:path';
import { findRun } from '../connect';
import { colors, print, printJson } from '../terminal/output';
import { oneLine, shellWord } from '../terminal/text';
import { command, filled, JSON_OPTION, type JsonOption, RUN_ARGUMENT } from './define';

export const checkout: Command = command('checkout', "Create a run's branch in a local repository", {
  more: 'It does not switch to the branch. Until the run is ready, the name ends in -unreviewed.',
  examples: ['andon checkout run-4f7c2e9a1b', 'andon checkout run-4f7c2e9a1b --repo ../another-clone'],
})
  .argument(...RUN_ARGUMENT)
  .option('--repo <dir>', "a clone of the repository (default: the run's own, else the current folder)", filled)
  .option(...JSON_OPTION)
  .action(async (name: string, { repo, json }: JsonOption & { repo?: string }) => {
    const { connection, run } = await findRun(name);
    const folder = resolve(repo ?? localFolderOf(run) ?? '.');
    const { branch, commit } = await checkOut(connection.api, run, folder);
    const reviewed = commit === run.reviewedCommit;
    if (json) return printJson({ id: run.id, folder, branch, commit, reviewed });

    const git = folder === process.cwd() ? 'git' : `git -C ${shellWord(folder)}`;
    print(
      `${oneLine(branch)} holds the ${reviewed ? 'reviewed' : 'unreviewed'} change, ${commit.slice(0, 12)}.`,
      `Next: ${colors.bold(`${git} switch ${shellWord(branch)}`)}`,
    );
  });
