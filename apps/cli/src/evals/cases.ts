import { addCase, type AddOptions, folderOf, mineCases, type MineOptions } from '@andon/evals';
import { openSet, reportNames, setNames } from '@andon/evals';
import { EXIT } from '@andon/home';
import type { JsonOption } from '../commands/define';
import { findRun } from '../connect';
import { interruptSignal } from '../signals';
import { note, print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { clip, inert, oneLine, shellWord } from '../terminal/text';
import { counted } from '../terminal/units';

export async function list({ set, json }: { set?: string; json?: boolean }): Promise<void> {
  if (set !== undefined) {
    const cases = (await openSet(set)).cases.map(({ name, kind, about }) => ({ name, kind, about }));
    return json
      ? printJson({ cases })
      : print(...table(cases.map(({ name, kind, about }) => [name, kind, about].map(oneLine))));
  }
  const sets = setNames().map((name) => ({ name, folder: folderOf(name) }));
  const reports = await reportNames();
  if (json) return printJson({ sets, reports });
  print('Sets:', ...table(sets.map(({ name, folder }) => [`  ${oneLine(name)}`, oneLine(folder)])));
  print('Reports:', ...(reports.length > 0 ? reports : ['none yet']).map((name) => `  ${oneLine(name)}`));
}

export async function add(
  run: string,
  { set = 'team', json, ...options }: Partial<AddOptions> & JsonOption,
): Promise<void> {
  const caller = { findRun, note, interruptSignal };
  const { remark, ...added } = await addCase(run, { ...options, set }, caller);
  if (json) return printJson(added);
  print(`Added ${inert(added.file)}.`, remark, `Run it: andon eval --set ${shellWord(set)} --case ${added.name}`);
}

export async function mine(given: Omit<MineOptions, 'set'> & JsonOption): Promise<void> {
  const options = { set: 'mined', ...given };
  const mined = await mineCases(options, {
    signal: interruptSignal(),
    onCandidate: (commit, subject) => note(`${commit.slice(0, 10)} ${clip(oneLine(subject), 100)}`),
    onResult: (result) =>
      note('file' in result ? '  Kept.' : `  Left out. ${clip(oneLine(result.refusal.split('\n', 1).join()), 200)}`),
  });
  const [made, tried] = [mined.cases.length, mined.cases.length + mined.leftOut.length];
  if (made === 0) process.exitCode = EXIT.failed;
  if (options.json) return printJson(mined);
  const remedy = tried > 0 ? "--json has the checks' output" : 'Try --all, or a larger --depth';
  if (made === 0)
    return print(`No new case: ${counted(tried, 'new candidate')} in the last ${options.depth} commits. ${remedy}.`);
  print(
    `Made ${counted(made, 'case')} from ${counted(tried, 'candidate')}, in ${inert(mined.set)}.`,
    'Each ticket is a commit message. Read them, and reword any that gives its fix away or lacks a name that its tests need.',
    `Then: andon eval --set ${shellWord(options.set)}`,
  );
}
