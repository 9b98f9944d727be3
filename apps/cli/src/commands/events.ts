import { InvalidArgumentError, type Command } from 'commander';
import { connect, findRun } from '../connect';
import { inertJson } from '../terminal/text';
import { command, filled, JSON_OPTION, type JsonOption, repeatable, RUN_ARGUMENT } from './define';
import { eventLine } from '../terminal/events';

const LONG_POLL_MS = 20_000;
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** The cursor may move only once the reader has the events. If the reader is gone, the process ends first. */
const written = (text: string): Promise<void> =>
  new Promise((done) => process.stdout.write(text, (error) => error ?? done()));

interface Options extends JsonOption {
  follow?: boolean;
  type?: string[];
  project?: string;
  actor?: string;
  since?: string;
  after?: string;
  cursorFile?: string;
}

function timeOf(text: string): string {
  const [, count, unit = ''] = /^(\d{1,5})([smhd])$/.exec(text) ?? [];
  if (count) return new Date(Date.now() - Number(count) * (UNIT_MS[unit] ?? 0)).toISOString();
  if (/^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(Date.parse(text))) return new Date(text).toISOString();
  throw new InvalidArgumentError('Give an age such as 30m, 12h or 7d, or a time such as 2026-05-01T09:00Z.');
}

export const events: Command = command('events', 'Print the event log, of one run or of all', {
  examples: [
    'andon events run-4f7c2e9a1b',
    "andon events --follow --after now --type run.escalated --type 'guard.*'",
    'andon events --follow --json --cursor-file events.cursor',
  ],
})
  .argument('[run]', RUN_ARGUMENT[1])
  .option('--follow', 'keep printing new events until Ctrl-C')
  .option('--type <type>', 'only this type, where * stands for any text (repeatable)', repeatable)
  .option('--project <name>', "only this project's runs", filled)
  .option('--actor <actor>', 'only what this actor did, such as service:reviewer', filled)
  .option('--since <time>', 'only from this time on: an age such as 30m, or a date', timeOf)
  .option('--after <place>', 'start after an event, given as STREAM:SEQ, or after a cursor, or `now`', filled)
  .option('--cursor-file <file>', 'keep the position in this file, and resume from it', filled)
  .option(JSON_OPTION[0], 'print each event whole, as JSON Lines')
  .action(async (name: string | undefined, options: Options) => {
    const { follow, json, type, project, actor, since, cursorFile } = options;
    const { readCursor, saveCursor } = await import('@andon/host');
    let cursor = (cursorFile && readCursor(cursorFile)) || { after: options.after };
    const { connection, run } =
      name === undefined ? { connection: await connect(), run: undefined } : await findRun(name);
    // The first request does not wait, so that `now` becomes a cursor that outlasts an outage.
    for (let waitMs = 0; ; waitMs = follow ? LONG_POLL_MS : 0) {
      const query = { run: run?.id, type: type?.join(), project, actor, since, ...cursor, waitMs };
      const page = await (follow ? connection.retrying((api) => api.events(query)) : connection.api.events(query));
      await written(page.events.map((event) => `${json ? inertJson(event) : eventLine(event)}\n`).join(''));
      cursor = { after: page.cursor, afterHash: page.cursorHash };
      if (cursorFile) saveCursor(cursorFile, cursor);
      if (page.events.length === 0 && !follow) return;
    }
  });
