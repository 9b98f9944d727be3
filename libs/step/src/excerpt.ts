import { withoutLastWord } from '@andon/secrets';
import { stripVTControlCharacters } from 'node:util';

const FAILURE = /\bnot ok\b|\bFAIL|\bfailed\b|Error\b|\[ERROR\]|\berror[:[]|\bpanic|Traceback|[✕✖✗●]/;
const LINES_BEFORE = 2;
const LINES_AFTER = 25;
const LONGEST_LINE = 500;

/** Shortens a command's output to its end, the lines around its first failures, and its start, in that order. */
export function excerpt(output: string, mostCharacters: number): string {
  const text = stripVTControlCharacters(output);
  if (text.length <= mostCharacters) return text;

  const lines = text
    .split('\n')
    .map((line) => (line.length > LONGEST_LINE ? `${withoutLastWord(line.slice(0, LONGEST_LINE))}…` : line));
  const kept = new Set<number>();
  let used = 0;
  const keep = (indexes: Iterable<number>, upTo: number): void => {
    for (const index of indexes) {
      const cost = kept.has(index) ? 0 : (lines[index]?.length ?? 0) + 1;
      if (used + cost > upTo) return;
      used += cost;
      kept.add(index);
    }
  };
  keep([...lines.keys()].reverse(), mostCharacters * 0.35);
  keep(aroundFailures(lines), mostCharacters * 0.9);
  keep(lines.keys(), mostCharacters);

  return [...kept]
    .sort((a, b) => a - b)
    .map((index, place, all) => {
      const skipped = index - (all[place - 1] ?? -1) - 1;
      return `${skipped > 0 ? `[${skipped} lines left out]\n` : ''}${lines[index]}`;
    })
    .join('\n');
}

function* aroundFailures(lines: readonly string[]): Iterable<number> {
  for (const [at, line] of lines.entries()) {
    // A passing test's name often holds a word such as "Error".
    if (!FAILURE.test(line) || /^\s*(ok\b|# Subtest|[✓✔])|\bPASS|\.\.\. ok$/.test(line)) continue;
    for (let index = Math.max(0, at - LINES_BEFORE); index <= Math.min(lines.length - 1, at + LINES_AFTER); index++)
      yield index;
  }
}
