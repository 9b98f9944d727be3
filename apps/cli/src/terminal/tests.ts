import { describeTests, type TestFacts } from '@andon/protocol/test-wording';
import { clip, oneLine } from './text';

const MAX_NAME_CHARACTERS = 160;
const MOST_IN_SUMMARY = 5;
const LABEL_WIDTH = 10;

/** A headline, and below it up to `most` names of each list, each on a line of its own. */
export function testLines(facts: TestFacts, most = Infinity): string[] {
  const wording = describeTests(facts);
  if (!wording) return [];
  const lists = wording.lists.flatMap(({ label, items }) => {
    const names = items.slice(0, most).map((item) => clip(oneLine(item), MAX_NAME_CHARACTERS));
    if (items.length === 1) return [`${label}: ${names.join()}`];
    const rest = items.length > most ? [`and ${items.length - most} more`] : [];
    return [`${label}:`, ...[...names, ...rest].map((name) => `  ${name}`)];
  });
  return [wording.headline, ...lists];
}

/** The first names of each list, as one row of a table of facts. */
export const testSummary = (facts: TestFacts, label: string): string[] =>
  testLines(facts, MOST_IN_SUMMARY).map((line, index) => (index > 0 ? '' : label).padEnd(LABEL_WIDTH) + line);
