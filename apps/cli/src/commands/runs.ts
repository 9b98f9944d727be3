import { Refusal } from '@andon/home';
import type { RunSummary } from '@andon/protocol';
import type { Command } from 'commander';
import { basename } from 'node:path';
import { connect } from '../connect';
import { colors, note, print, printJson } from '../terminal/output';
import { statusWord } from '../terminal/steps';
import { table } from '../terminal/table';
import { clip, oneLine } from '../terminal/text';
import { ago, dollars } from '../terminal/units';
import { command, JSON_OPTION, type JsonOption, wholeNumber } from './define';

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
  .option('--status <status>', 'only runs with this status')
  .option('--limit <number>', 'the most runs to list', wholeNumber(1, 1000), 20)
  .option(...JSON_OPTION)
  .action(async ({ status, limit, json }: JsonOption & { status?: string; limit: number }) => {
    const { statusSchema } = await import('@andon/run');
    if (status !== undefined && !statusSchema.safeParse(status).success) {
      throw new Refusal('bad_usage', `There is no status "${status}". Choose from ${statusSchema.options.join(', ')}.`);
    }
    const found = await (await connect()).api.runs({ status, limit });
    if (json) return printJson(found);
    if (found.length === 0)
      return note(status ? `No run is ${status}.` : 'No runs yet. Start one with `andon run "…"`.');

    const heading = ['RUN', 'STATUS', 'STARTED', 'COST', 'REPOSITORY', 'TICKET'].map((name) => colors.dim(name));
    print(...table([heading, ...found.map(row)]));
    if (found.length === limit) note(`These are the newest ${limit}. Raise --limit to see any others.`);
  });
