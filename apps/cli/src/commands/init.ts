import type { CommandEntry } from '@andon/settings';
import type { Command } from 'commander';
import { relative } from 'node:path';
import { colors, print, printJson } from '../terminal/output';
import { oneLine } from '../terminal/text';
import { command, filled, JSON_OPTION, type JsonOption } from './define';

const describe = (entry: CommandEntry): string =>
  typeof entry === 'string' ? entry : `${entry.cwd ? `in ${entry.cwd}: ` : ''}${entry.run}`;

export const init: Command = command('init', "Detect a repository's commands and write its andon.yaml", {
  more: 'A run detects the same commands by itself, so the file is for checking and changing them.',
  examples: ['andon init', 'andon init --repo ../shop --force'],
})
  .option('--repo <dir>', 'the repository (default: the current folder)', filled)
  .option('--force', 'replace an andon.yaml that exists')
  .option(...JSON_OPTION)
  .action(async ({ repo = '.', force = false, json }: JsonOption & { repo?: string; force?: boolean }) => {
    const { file, setup, verify, tooMany } = await (
      await import('@andon/host/project-file')
    ).writeProjectFile(repo, force);
    if (json) return printJson({ file, setup, verify, tooMany });

    const listed = (name: string, commands: CommandEntry[]): string[] =>
      (commands.length > 0 ? commands.map(describe) : ['(none found)']).map(
        (each, index) => `  ${colors.dim((index === 0 ? name : '').padEnd(6))}  ${oneLine(each)}`,
      );
    print(
      `Wrote ${oneLine(relative('.', file))}.`,
      ...listed('setup', setup),
      ...listed('verify', verify),
      ...(tooMany ? [tooMany] : []),
      verify.length > 0
        ? `Next: check the commands, then ${colors.bold('andon run "what is wrong"')}`
        : 'Next: list the commands that test this project under `verify`. No run starts work without one.',
    );
  });
