import { EXIT } from '@andon/home';
import type { StackStatus } from '@andon/host';
import type { ServiceStatus } from '@andon/protocol';
import type { Command } from 'commander';
import { WITHOUT_STEPS } from '../service-loaders';
import { colors, print, printJson } from '../terminal/output';
import { factTable, headings, table } from '../terminal/table';
import { oneLine } from '../terminal/text';
import { ago, duration } from '../terminal/units';
import { command, JSON_OPTION, type JsonOption } from './define';

const MODES = {
  'on-demand': 'stops when idle',
  detached: 'stays until `andon down`',
  foreground: 'in the foreground',
  demo: 'for a demo',
};

function serviceTable(services: ServiceStatus[]): string[] {
  const head = headings('SERVICE', 'REPLICAS', 'RUNNING', 'QUEUED', 'OLDEST WAIT');
  const rows = services.map(({ name, replicas, running, queued, oldestWaitSeconds }) => [
    oneLine(name),
    replicas === 0 ? colors.red('0') : String(replicas),
    ...(WITHOUT_STEPS.includes(name) ? [] : [String(running), String(queued)]),
    oldestWaitSeconds === null ? '' : duration(oldestWaitSeconds * 1000),
  ]);
  return rows.length > 0 ? ['', ...table([head, ...rows])] : [];
}

function describe(status: StackStatus): string[] {
  if (!status.running) return ['Andon is not running. A command that needs it starts it, and so does `andon up`.'];
  const { url, pid, mode, startedAt, services, activeRuns, pausedRuns, log, problem } = status;
  const missing = services.filter(({ replicas }) => replicas === 0).map(({ name }) => name);
  const facts = {
    Process: mode && startedAt && `${pid}, started ${ago(startedAt)}, ${MODES[mode]}`,
    Missing: missing.join(', '),
    'Active runs': pausedRuns ? `${activeRuns}, of which ${pausedRuns} paused` : activeRuns?.toString(),
    Log: log,
    Problem: problem,
  };
  return [`Andon is running${url ? ` at ${url}` : ''}.`, ...factTable(facts), ...serviceTable(services)];
}

export const status: Command = command('status', "Show each service's replicas, queue and oldest wait", {
  more: "It starts nothing. The JSON has the API's url and token.",
  examples: ['andon status --json'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const report = await (await import('@andon/host')).statusOf(process.env);
    if (json) printJson(report);
    else print(...describe(report));
    if (report.problem) process.exitCode = EXIT.failed;
  });
