import type { Command } from 'commander';
import { createProgram } from '../../apps/cli/src/program';
import { code, described, page, plain, table } from './markdown';

const nameOf = (command: Command): string =>
  command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();

const subcommandsOf = (command: Command) =>
  command
    .createHelp()
    .visibleCommands(command)
    .filter((child) => child.name() !== 'help');

/** Commander keeps examples only as text that it prints after the help. */
function examplesOf(command: Command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return [...help.matchAll(/^ {2}\$ (.+)$/gm)].map(([, example]) => example);
}

function section(command: Command, depth: number): string[] {
  const name = nameOf(command);
  const help = command.createHelp();
  const row = (term: string, text: string) => [code(term), described(`${name} ${term}`, text)];
  const rows = [
    ...command.registeredArguments.map((argument) => row(argument.name(), help.argumentDescription(argument))),
    ...command.options.filter(({ hidden }) => !hidden).map((o) => row(o.flags, help.optionDescription(o))),
  ];
  const examples = examplesOf(command);
  return [
    `${'#'.repeat(depth)} ${name}`,
    described(name, command.description()),
    code(help.commandUsage(command)),
    table(['Argument or option', 'Meaning'], rows),
    examples.length > 0 ? ['```sh', ...examples, '```'].join('\n') : '',
    ...subcommandsOf(command).flatMap((child) => section(child, depth + 1)),
  ];
}

export function commandsPage() {
  const commands = subcommandsOf(createProgram());
  const overview = commands.map((command) => [
    command.helpGroup().replace(/:$/, ''),
    `[${code(command.name())}](#andon-${command.name()})`,
    plain(command.summary()),
  ]);
  return page('Commands', 'apps/cli/src/commands', [
    '[Using the command line](cli.md) explains output, exit codes, and how runs are started and followed.',
    table(['To', 'Command', 'Does'], overview),
    ...commands.flatMap((command) => section(command, 2)),
  ]);
}
