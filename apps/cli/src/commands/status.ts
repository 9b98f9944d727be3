import type { Command } from 'commander';
import { EXIT } from '../refusal';
import type { StackStatus } from '../stack/status';
import { colors, print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { oneLine } from '../terminal/text';
import { ago } from '../terminal/units';
import { command, JSON_OPTION, type JsonOption } from './define';

const MODES = {
  'on-demand': 'stops when idle',
  detached: 'stays until `andon down`',
  foreground: 'in the foreground',
  demo: 'for a demo',
};

function describe(status: StackStatus): string[] {
  if (!status.running) return ['Andon is not running. A command that needs it starts it, and so does `andon up`.'];
  const { url, pid, mode, startedAt, services, activeRuns, log, problem } = status;
  const names = (wanted: (replicas: number) => boolean): string =>
    services
      .filter(({ replicas }) => wanted(replicas))
      .map(({ name, replicas }) => (replicas > 1 ? `${name} (${replicas})` : name))
      .join(', ');
  const facts = {
    Process: pid && mode && startedAt && `${pid}, started ${ago(startedAt)}, ${MODES[mode]}`,
    Services: names((replicas) => replicas > 0),
    Missing: names((replicas) => replicas === 0),
    'Active runs': activeRuns?.toString(),
    Log: log,
    Problem: problem,
  };
  const rows = Object.entries(facts).flatMap(([name, value]) => (value ? [[colors.dim(name), oneLine(value)]] : []));
  return [`Andon is running${url ? ` at ${url}` : ''}.`, ...table(rows)];
}

export const status: Command = command('status', 'Show whether the services run, and where', {
  more: "It starts nothing. The JSON has the API's url and token.",
  examples: ['andon status --json'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const report = await (await import('../stack/status')).statusOf(process.env);
    if (json) printJson(report);
    else print(...describe(report));
    if (report.problem) process.exitCode = EXIT.failed;
  });
