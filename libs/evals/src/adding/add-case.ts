import type { Api } from '@andon/client';
import { isActive } from '@andon/client/core';
import { Refusal, replaceFile } from '@andon/home';
import { baseChecksOf, type Run } from '@andon/run';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { WrittenCase } from '../cases/case-file';
import { writableFolderOf } from '../cases/sets';
import { writeCase } from '../cases/write-case';
import { recordOf } from '../running/run-record';
import { withSandbox } from '../sandbox';
import { reviewCaseOf } from './add-review';
import { ticketCaseOf } from './add-ticket';
import type { Caller, CaseSource } from './new-case';

export interface AddOptions {
  set: string;
  name?: string;
  about?: string;
  hidden?: string;
  defect?: string[];
  twin?: string;
}

type AddedCase = Record<'set' | 'name' | 'kind' | 'file' | 'remark', string>;

/** The case then needs neither the server nor the repository that the run came from. */
async function copyBundles(api: Api, { source }: Run, set: string): Promise<string[]> {
  await mkdir(join(set, 'bundles'), { recursive: true });
  for (const hash of source.bundles) {
    const file = join(set, 'bundles', hash);
    if (!existsSync(file)) await replaceFile(file, api.read(hash));
  }
  return source.bundles.map((hash) => `bundles/${hash}`);
}

/** Nobody answers during an eval, so what a person added is part of the ticket. */
async function ticketOf(api: Api, { ticket, answers }: Run): Promise<string> {
  const hashes = [ticket, ...answers.map((answer) => answer.text)];
  const parts = await Promise.all(hashes.map((hash) => text(api.read(hash))));
  return `${parts.map((part) => part.trim()).join('\n\n')}\n`;
}

export async function addCase(runName: string, options: AddOptions, caller: Caller): Promise<AddedCase> {
  const { defect, twin, hidden } = options;
  if (twin && !defect) throw new Refusal('bad_usage', '--twin belongs to a review case. Add --defect FILE:LINES.');
  if (hidden && defect)
    throw new Refusal('bad_usage', 'A review case has no hidden tests. Leave out --hidden or --defect.');
  const set = writableFolderOf(options.set);
  const { connection, run: view } = await caller.findRun(runName);
  const { api } = connection;
  if (isActive(view))
    throw new Refusal('run_active', `${view.id} has not ended. \`andon wait ${view.id}\` follows it.`);
  const { name = defect ? `${view.id}-review` : view.id, about = `From ${view.id}.` } = options;
  if (name === 'set' || name === 'bundles' || existsSync(join(set, `${name}.yaml`)) || existsSync(join(set, name)))
    throw new Refusal('exists', `The name ${name} is taken in ${set}. Give another with --name.`);

  const { run } = await recordOf(api, view.id);
  const inSandbox: CaseSource['inSandbox'] = (work) =>
    withSandbox({ signal: caller.interruptSignal(), server: api }, work);
  const from = { ...caller, api, run, name, inSandbox };
  const { content, attachments, remark } = defect
    ? await reviewCaseOf(from, defect, twin)
    : await ticketCaseOf(from, hidden);
  const whole: WrittenCase = {
    ...content,
    about,
    ticket: await ticketOf(api, run),
    repository: { bundles: await copyBundles(api, run, set), commit: run.source.baseCommit },
    settings: { ...run.settings.project, ...run.commands },
    ...(baseChecksOf(run).some(({ exitCode }) => exitCode !== 0) && { baseFails: true }),
  };
  const file = await writeCase(set, name, whole, attachments);
  return { set, name, kind: content.kind, file, remark };
}
