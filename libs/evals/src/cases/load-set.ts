import { refuse, unlessProblems, type Parsed, type Problem } from '@andon/settings';
import type { Effort } from '@andon/workflow';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setFileSchema } from './case-file';
import { InvalidCaseError, loadCase, readYaml, type Case } from './load-case';

export interface EvalSet {
  name: string;
  description: string;
  /** What the set sweeps unless told otherwise. */
  efforts?: Effort[];
  cases: Case[];
}

const SET_FILE = 'set.yaml';
const MAX_CASES = 1000;

/** A folder with a YAML file for each case. One broken case refuses all, since a smaller set would measure another thing. */
export async function loadSet(folder: string): Promise<Parsed<EvalSet>> {
  const names = (await readdir(folder)).filter((name) => /^[^.].*\.ya?ml$/.test(name)).sort();
  const caseNames = names.filter((name) => name !== SET_FILE);
  if (caseNames.length === 0) return refuse(folder, 0, 'The set has no case. Add one with `andon eval add`.');
  if (caseNames.length > MAX_CASES) return refuse(folder, 0, `The set has more than ${MAX_CASES} cases. Split it.`);

  const problems: Problem[] = [];
  const collect = (error: unknown): undefined => {
    if (!(error instanceof InvalidCaseError)) throw error;
    problems.push(...error.problems);
  };
  const header = names.includes(SET_FILE)
    ? await readYaml(join(folder, SET_FILE), setFileSchema).catch(collect)
    : undefined;
  const cases = new Map<string, Case>();
  for (const name of caseNames) {
    const file = join(folder, name);
    const loaded = await loadCase(file).catch(collect);
    if (loaded && cases.has(loaded.name)) problems.push({ file, line: 0, message: 'Another case has this name.' });
    else if (loaded) cases.set(loaded.name, loaded);
  }
  const set = { name: basename(folder), description: '', ...header?.content, cases: [...cases.values()] };
  return unlessProblems(problems, set);
}
