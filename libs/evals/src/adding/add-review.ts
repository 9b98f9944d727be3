import { RepositoryError } from '@andon/git';
import { Refusal } from '@andon/home';
import { exactPatch } from '@andon/host/exact-patch';
import type { RecordedChange } from '@andon/run';
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import type { Place } from '../cases/case-file';
import type { CaseSource, NewCase } from './new-case';

const remedyFor = (base: string): string => `Give a file with the output of \`git diff ${base.slice(0, 12)} FIXED\`.`;

function placeOf(text: string): Place {
  const [, file, from, to = from] = /^(.+):([1-9]\d*)(?:-([1-9]\d*))?$/.exec(text) ?? [];
  if (file && Number(from) <= Number(to)) return { file: posix.normalize(file), from: Number(from), to: Number(to) };
  throw new Refusal('bad_usage', `--defect ${text} names no lines. Write it as src/cart.js:41 or src/cart.js:41-44.`);
}

/** A place that does not exist would make every reviewer miss. */
function requirePlaces(
  { run, inSandbox }: CaseSource,
  change: RecordedChange,
  places: readonly Place[],
): Promise<void> {
  return inSandbox(async ({ workspaces }) => {
    for (const { file, to } of places) {
      const lines = (await workspaces.readFile(run.source, file, { change }))?.trimEnd().split('\n').length;
      if (lines !== undefined && to <= lines) continue;
      const lack = lines === undefined ? `no file ${file}` : `${file} with ${lines} lines, and so no line ${to}`;
      throw new Refusal('bad_usage', `The commit of ${run.id} has ${lack}. \`andon diff ${run.id}\` shows its change.`);
    }
  });
}

/** A twin that does not apply would end every later eval in an error. */
async function requireApplies({ run, inSandbox }: CaseSource, file: string): Promise<Uint8Array> {
  const patch = await readFile(file);
  try {
    await inSandbox(({ workspaces }) => workspaces.applyPatch(run.source, patch.toString(), 'Twin'));
  } catch (error) {
    if (!(error instanceof RepositoryError)) throw error;
    throw new Refusal('bad_case', `${file}: ${error.message}\n${remedyFor(run.source.baseCommit)}`);
  }
  return patch;
}

async function twinOf(from: CaseSource, twin: string): Promise<Uint8Array> {
  const { api, run } = from;
  const { baseCommit } = run.source;
  if (statSync(twin, { throwIfNoEntry: false })?.isFile()) return requireApplies(from, twin);
  if (/[./]/.test(twin)) throw new Refusal('bad_usage', `There is no file ${twin}. ${remedyFor(baseCommit)}`);
  const { run: other } = await from.findRun(twin);
  if (other.change && other.baseCommit === baseCommit) return exactPatch(api, other, other.change);
  throw new Refusal('bad_case', `${other.id} has no change on the base of ${run.id}. ${remedyFor(baseCommit)}`);
}

export async function reviewCaseOf(from: CaseSource, defects: string[], twin: string | undefined): Promise<NewCase> {
  const { api, run, name } = from;
  const planted = defects.map(placeOf);
  const change = run.reviewedCommit ? run.change : run.newestChange;
  if (!change) throw new Refusal('no_change', `${run.id} made no change, so there is nothing to review.`);
  await requirePlaces(from, change, planted);

  const [patch, twinPatch] = [`${name}/defect.patch`, `${name}/twin.patch`];
  const defective = await exactPatch(api, run, change);
  const clean = twin === undefined ? undefined : await twinOf(from, twin);
  if (clean && Buffer.compare(clean, defective) === 0)
    throw new Refusal('bad_case', 'The twin is the same as the defective change. Give the change as it was fixed.');
  return {
    content: { kind: 'review', patch, planted, ...(clean && { twinPatch }) },
    attachments: { [patch]: defective, ...(clean && { [twinPatch]: clean }) },
    remark: `A review must hold this change back, with a finding at those lines.${clean ? '' : ' Without --twin it counts no false alarms.'}`,
  };
}
