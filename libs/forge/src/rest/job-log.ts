import { stripVTControlCharacters } from 'node:util';

const MOST_CHARACTERS = 20_000;
const MOST_LINE_CHARACTERS = 2000;
/** What led to a failure comes before its mark. What follows is the rest of its message, and then clean-up. */
const LINES_BEFORE_FOR_ONE_AFTER = 10;
const GAP = '[…]';

const TIME = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;
/** GitHub's runner writes the first. Those of Gitea and Forgejo write the others. */
const FAILURE = /^\s*(##\[error\]|(❗\s+)?::error\b|❌\s+Failure - )/;

export const tailOf = (text: string): string =>
  text.length > MOST_CHARACTERS ? `${GAP}\n${text.slice(-MOST_CHARACTERS)}` : text;

/** The lines of an Actions log that are nearest to the failures that it marks, or its end if it marks none. */
export function excerptOf(log: string): string {
  const lines = stripVTControlCharacters(log)
    .split(/\r?\n/)
    .map((line) => line.replace(TIME, ''));
  const whole = lines.join('\n');
  if (whole.length <= MOST_CHARACTERS || !lines.some((line) => FAILURE.test(line))) return tailOf(whole);

  const kept = new Map<number, string>();
  let room = MOST_CHARACTERS;
  for (const index of nearestFirst(lines)) {
    const line = shortened(lines[index] ?? '');
    const startsGap = !kept.has(index - 1) && !kept.has(index + 1);
    room -= line.length + 1 + (startsGap ? GAP.length + 1 : 0);
    if (room < 0) break;
    kept.set(index, line);
  }
  return lines.flatMap((_line, index) => kept.get(index) ?? (index === 0 || kept.has(index - 1) ? GAP : [])).join('\n');
}

const shortened = (line: string): string =>
  line.length > MOST_LINE_CHARACTERS
    ? `${line.slice(0, MOST_LINE_CHARACTERS / 2)}${GAP}${line.slice(-MOST_LINE_CHARACTERS / 2)}`
    : line;

function nearestFirst(lines: readonly string[]): number[] {
  const distancesOf = (ordered: readonly string[], step: number): number[] => {
    let distance = Number.MAX_SAFE_INTEGER;
    return ordered.map((line) => (distance = FAILURE.test(line) ? 0 : distance + step));
  };
  const after = distancesOf(lines, LINES_BEFORE_FOR_ONE_AFTER);
  return distancesOf(lines.toReversed(), 1)
    .reverse()
    .map((before, index) => ({ index, distance: Math.min(before, after[index] ?? before) }))
    .sort((one, other) => one.distance - other.distance)
    .map(({ index }) => index);
}
