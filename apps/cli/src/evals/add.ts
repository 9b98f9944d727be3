import type { Api } from '@andon/client';
import { isActive } from '@andon/client/core';
import { writeCase, type WrittenCase } from '@andon/evals';
import { Refusal } from '@andon/home';
import type { RunView } from '@andon/protocol';
import { baseChecksOf, type Run } from '@andon/run';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { JsonOption } from '../commands/define';
import { findRun } from '../connect';
import { print, printJson } from '../terminal/output';
import { inert, shellWord } from '../terminal/text';
import { reviewCaseOf } from './add-review';
import { ticketCaseOf } from './add-ticket';
import { recordOf } from './run-record';
import { writableFolderOf } from './sets';

export interface AddOptions extends JsonOption {
  set?: string;
  name?: string;
  about?: string;
  hidden?: string;
  defect?: string[];
  twin?: string;
}

export interface Origin {
  api: Api;
  view: RunView;
  run: Run;
  /** The case's name, and that of the folder with its attachments. */
  name: string;
}

type Own<Kind> = Kind extends WrittenCase ? Omit<Kind, 'repository' | 'ticket'> : never;

export interface Draft {
  content: Own<WrittenCase>;
  attachments: Record<string, string | Uint8Array>;
  remark: string;
}

/** The case then needs neither the server nor the repository that the run came from. */
async function copyBundles(api: Api, { source }: Run, set: string): Promise<string[]> {
  await mkdir(join(set, 'bundles'), { recursive: true });
  for (const hash of source.bundles) {
    const file = join(set, 'bundles', hash);
    if (existsSync(file)) continue;
    await pipeline(api.read(hash), createWriteStream(`${file}.new`));
    await rename(`${file}.new`, file);
  }
  return source.bundles.map((hash) => `bundles/${hash}`);
}

/** Nobody answers during an eval, so what a person added is part of the ticket. */
async function ticketOf(api: Api, { ticket, answers }: Run): Promise<string> {
  const parts = await Promise.all(
    [ticket, ...answers.map((answer) => answer.text)].map((hash) => text(api.read(hash))),
  );
  return `${parts.map((part) => part.trim()).join('\n\n')}\n`;
}

export async function addCase(runName: string, options: AddOptions): Promise<void> {
  const { set: setName = 'team', defect, twin, hidden } = options;
  if (twin && !defect) throw new Refusal('bad_usage', '--twin belongs to a review case. Add --defect FILE:LINES.');
  if (hidden && defect)
    throw new Refusal('bad_usage', 'A review case has no hidden tests. Leave out --hidden or --defect.');
  const set = writableFolderOf(setName);
  const { connection, run: view } = await findRun(runName);
  const { api } = connection;
  if (isActive(view))
    throw new Refusal('run_active', `${view.id} has not ended. \`andon wait ${view.id}\` follows it.`);
  const { name = defect ? `${view.id}-review` : view.id, about = `From ${view.id}.` } = options;
  if (name === 'set' || name === 'bundles' || existsSync(join(set, `${name}.yaml`)) || existsSync(join(set, name)))
    throw new Refusal('exists', `The name ${name} is taken in ${set}. Give another with --name.`);

  const { run } = await recordOf(api, view.id);
  const origin = { api, view, run, name };
  const { content, attachments, remark } = defect
    ? await reviewCaseOf(origin, defect, twin)
    : await ticketCaseOf(origin, hidden);
  const whole: WrittenCase = {
    ...content,
    about,
    ticket: await ticketOf(api, run),
    repository: { bundles: await copyBundles(api, run, set), commit: run.source.baseCommit },
    settings: { ...run.settings.project, ...run.commands },
    ...(baseChecksOf(run).some(({ exitCode }) => exitCode !== 0) && { baseFails: true }),
  };
  const file = await writeCase(set, name, whole, attachments);
  if (options.json) return printJson({ set, name, kind: content.kind, file });
  print(`Added ${inert(file)}.`, remark, `Run it: andon eval --set ${shellWord(setName)} --case ${name}`);
}
