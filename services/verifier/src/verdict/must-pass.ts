import { labelOf, type TestCase } from '@andon/ecosystems';
import type { Comparison } from './compare';
import { brokenOf, failed, flakyOf, isPassed, isRed, namesFailure, testsOf } from './results';

const wordsOf = (text: string): string => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ')} `;

/** The planner may not have seen a report, so any usual spelling serves. The closest that fits a test decides. */
function matching(wanted: string, tests: readonly TestCase[]): TestCase[] {
  const words = wordsOf(wanted);
  if (words.trim() === '') return [];
  const fits: ((test: TestCase) => boolean)[] = [
    (test) => [test.id, test.name, labelOf(test)].includes(wanted),
    ({ file = '', name }) => wordsOf(`${file} ${name}`).endsWith(words),
    ({ file = '', name }) => wordsOf(`${file} ${name}`).includes(words),
    ({ file = '', name }) => {
      const own = wordsOf(`${file} ${name}`);
      return words.split(' ').every((word) => !word || own.includes(` ${word} `));
    },
    ({ name }) => wordsOf(name).trim() !== '' && words.endsWith(wordsOf(name)),
  ];
  return fits.map((fit) => tests.filter(fit)).find((found) => found.length > 0) ?? [];
}

export interface MustPass {
  /** One sentence for each name that the change does not satisfy. */
  unmet: string[];
  /** The tests that were asked for and pass now, where the base has them red or cannot load their file. */
  met: TestCase[];
  /** Names that no report has, where a check that named no failure has turned green. */
  unseen: string[];
}

export function holdToMustPass(names: readonly string[], comparisons: readonly Comparison[]): MustPass {
  const red = comparisons.flatMap(({ base }) => testsOf(base).filter(isRed));
  const all = comparisons.flatMap(({ check }) => testsOf(check));
  const successors = new Map(comparisons.flatMap(({ pairs }) => [...pairs].map(([test, old]) => [old, test])));
  // These stand as passed, but failed in the change's own run.
  const flaky = new Set(comparisons.flatMap(({ check }) => flakyOf(check)));
  const fails = (test?: TestCase): boolean => !!test && (isRed(test) || flaky.has(test));
  const unloaded = new Set(comparisons.flatMap(({ base }) => brokenOf(base).flatMap(({ file }) => file ?? [])));
  const wasUnloaded = (test: TestCase): boolean =>
    unloaded.has(test.file ?? '') && !comparisons.some(({ pairs }) => pairs.has(test));
  const turnedGreen = comparisons.some(
    ({ base, check }) => base && failed(base) && !namesFailure(base) && !failed(check) && !check.report,
  );
  const result: MustPass = { unmet: [], met: [], unseen: [] };
  for (const name of names) {
    // A green test with a like name does not stand in for the red one.
    const old = matching(name, red);
    const tests = old.length > 0 ? old.map((test) => successors.get(test)) : matching(name, all);
    const passed = tests.filter((test) => test !== undefined).filter((test) => isPassed(test) && !fails(test));
    const says = `The plan says that "${name}" must pass`;
    if (tests.length === 0 && turnedGreen) result.unseen.push(name);
    else if (tests.length === 0)
      result.unmet.push(`${says}, and no check ran a test of that name. If the name is wrong, answer needs_files.`);
    else if (passed.length < tests.length)
      result.unmet.push(`${says}, and it ${tests.some(fails) ? 'fails' : 'did not run'}.`);
    else result.met.push(...(old.length > 0 ? passed : passed.filter(wasUnloaded)));
  }
  return result;
}
