import { print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { oneLine } from '../terminal/text';
import { reportNames } from './reports';
import { folderOf, openSet, setNames } from './sets';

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
