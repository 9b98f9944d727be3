import type { Check } from '@andon/run';
import { excerpt } from './excerpt';

const CAUSE_CHARACTERS = 2000;

export type CommandRun = Check & { output: string };

export function describeCommands(
  commands: readonly CommandRun[],
  show: (run: CommandRun) => string = (run) => run.output,
): string {
  return commands.map((run) => `$ ${run.command}\n${show(run).trimEnd()}\n[exit code ${run.exitCode}]`).join('\n\n');
}

/** Enough of the first failure's output for a person to see its cause. */
export function causeOf(commands: readonly CommandRun[], runId: string): string {
  const output = commands.find((run) => run.exitCode !== 0)?.output ?? '';
  return `${excerpt(output.trim(), CAUSE_CHARACTERS)}\n\`andon logs ${runId}\` has all the output.`;
}
