import { Refusal } from '@andon/home';
import { Command, InvalidArgumentError } from 'commander';

/** A command whose help ends with examples. Actions import what is slow to load, so that `andon` starts quickly. */
export function command(name: string, summary: string, help: { more?: string; examples: string[] }): Command {
  const examples = help.examples.map((example) => `  $ ${example}`).join('\n');
  return new Command(name)
    .summary(summary)
    .description([`${summary}.`, help.more].filter(Boolean).join(' '))
    .addHelpText('after', `\nExample${help.examples.length > 1 ? 's' : ''}:\n${examples}`);
}

export const withSubcommands = (parent: Command, children: Command[]): Command =>
  children.reduce((command, child) => command.addCommand(child), parent);

export interface JsonOption {
  json?: boolean;
}

export const JSON_OPTION = ['--json', 'print the result as JSON'] as const;
export const RUN_ARGUMENT = ['<run>', "the run's id, or a unique prefix of it"] as const;
export const ALLOW_PROTECTED_OPTION = [
  '--allow-protected <glob>',
  'let the run change these protected paths (repeatable)',
  repeatable,
] as const;
export const RUN_EXIT_CODES =
  'Exit codes: 0 ready or delivered, 1 failed, 2 bad usage or configuration, 3 needs a person, 4 cancelled.';

/** An empty value is most often a shell variable that was not set. */
export function filled(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('Give a value, or leave the option out.');
  return value;
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, filled(value)];
}

export function oneOf<T extends string>(noun: string, choices: readonly T[], given: string): T {
  const choice = choices.find((each) => each === given);
  if (choice) return choice;
  throw new Refusal('bad_usage', `There is no ${noun} "${given}". Choose from ${choices.join(', ')}.`);
}

export const wholeNumber =
  (least: number, most: number) =>
  (value: string): number => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

export function dollarAmount(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) > 0) return Number(value);
  throw new InvalidArgumentError('Give an amount of dollars above 0, such as 25 or 2.50.');
}

export const PORT_OPTION = ['--port <number>', "the API's port (default: a free one)", wholeNumber(0, 65_535)] as const;

export const HOST_OPTION = [
  '--host <address>',
  'the address to listen on, such as 0.0.0.0 for all (default: 127.0.0.1)',
  filled,
] as const;
