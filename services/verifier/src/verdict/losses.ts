import type { TestCase } from '@andon/ecosystems';
import { homesOf, isExplained, type ChangeFacts } from './change-facts';
import type { Comparison } from './compare';
import { groupBy } from './group-by';
import { isGenerated, stemOf, steadyName } from './names';
import { isPassed, testsOf } from './results';

/**
 * What became of a test that was green on the base and has no result now. Only `lost` counts against the change.
 * `removed` has the plan's or a person's leave. `replaced` was renamed, or was one case of many.
 */
export type Fate = 'lost' | 'removed' | 'replaced';

const familyOf = ({ file, name }: TestCase): string => file ?? steadyName(stemOf(name));

/** `withBaseTests` is the same check, run on the change with the base's tests and settings. */
export function fatesOf(
  own: Comparison,
  withBaseTests: Comparison | undefined,
  facts: ChangeFacts,
): Map<TestCase, Fate> {
  const { check, base, lost, pairs } = own;
  const isWhole = !!check.report && (!check.report.isPartial || !!base?.report?.isPartial);
  const skipped = new Set(pairs.values());
  const generated = (test: TestCase): boolean => isGenerated(test, facts.baseTexts.get(test.file ?? ''));
  const families = groupBy(testsOf(check).filter(isPassed), familyOf);
  const hasCases = new Map<string, boolean>();
  // Tests that do not run even as the base wrote them were silenced by the source, and not by an edit to their file.
  const silenced = new Set(withBaseTests?.isUnexplained || withBaseTests?.broken.length ? [] : withBaseTests?.lost);
  let successors = own.added.filter(isPassed).length;

  function isOneCase(test: TestCase): boolean {
    const family = familyOf(test);
    if (!hasCases.has(family)) hasCases.set(family, families.get(family)?.some(generated) ?? false);
    return generated(test) && hasCases.get(family) === true;
  }

  function fateOf(test: TestCase): Fate {
    if (facts.settings === 'allowed' && !silenced.has(test)) return 'removed';
    if (!isWhole) return 'lost';
    if (!skipped.has(test) && isOneCase(test)) return 'replaced';
    if (facts.settings && test.file && facts.explained.includes(test.file)) return 'removed';
    const homes = homesOf(test, facts);
    const isInTestFile = homes.every(({ previousPath }) => facts.isTest(previousPath));
    if (homes.length === 0 || (isInTestFile && silenced.has(test) && !generated(test))) return 'lost';
    if (homes.some((file) => isExplained(file, facts))) return 'removed';
    return !skipped.has(test) && successors-- > 0 ? 'replaced' : 'lost';
  }

  return new Map(lost.map((test) => [test, fateOf(test)]));
}
