import type { Check } from '@andon/run';

export type CommandRun = Check & { output: string };

export function describeCommands(
  commands: readonly CommandRun[],
  show: (run: CommandRun) => string = (run) => run.output,
): string {
  return commands.map((run) => `$ ${run.command}\n${show(run).trimEnd()}\n[exit code ${run.exitCode}]`).join('\n\n');
}
