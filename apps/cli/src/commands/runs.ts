import type { RunSummary } from '@andon/protocol';
import type { Command } from 'commander';
import { basename } from 'node:path';
import { withApi } from '../connect';
import { colors, note, print, printJson } from '../terminal/output';
import { statusWord } from '../terminal/steps';
import { headings, table } from '../terminal/table';
import { clip, oneLine } from '../terminal/text';
import { ago, dollars } from '../terminal/units';
import { command, JSON_OPTION, type JsonOption, oneOf, wholeNumber } from './define';

const row = (run: RunSummary): string[] => [
  run.id,
  statusWord(run.status, colors) + (run.reasonCode ? ` (${oneLine(run.reasonCode)})` : ''),
  ago(run.createdAt),
  dollars(run.costUsd),
  clip(oneLine(basename(run.repository, '.git')), 20),
  clip(oneLine(run.title), 60),
];

export const runs: Command = command('runs', 'List runs, newest first', {
  examples: ['andon runs', 'andon runs --status needs_human --json'],
})
  .option('--status <status>', 'only runs with this status, such as running, needs_human or ready')
  .option('--limit <number>', 'the most runs to list', wholeNumber(1, 1000), 20)
  .option(...JSON_OPTION)
  .action(async ({ status, limit, json }: JsonOption & { status?: string; limit: number }) => {
    const { statusSchema } = await import('@andon/run');
    if (status !== undefined) oneOf('status', statusSchema.options, status);
    const found = await withApi((api) => api.runs({ status, limit }));
    if (json) return printJson(found);
    if (found.length === 0)
      return note(status ? `No run is ${status}.` : 'No runs yet. Start one with `andon run "…"`.');

    const heading = headings('RUN', 'STATUS', 'STARTED', 'COST', 'REPOSITORY', 'TICKET');
    print(...table([heading, ...found.map(row)]));
    if (found.length === limit) note(`These are the newest ${limit}. Raise --limit to see any others.`);
  });
