import type { Hidden, Line } from './shown-lines';

/** What a sign in the new text stands for, if that is certain. */
export type RestoreHidden = (line: number, at: number, sign: string) => string | undefined;

const sole = (values: readonly (string | undefined)[]): string | undefined => {
  const distinct = new Set(values.filter((value) => value !== undefined));
  return distinct.size === 1 ? [...distinct][0] : undefined;
};

/** Lines by their text without its indentation. Null where several look the same and are not. */
export function byShownText(lines: readonly Line[]): Map<string, Line | null> {
  const found = new Map<string, Line | null>();
  for (const line of lines) {
    const other = found.get(line.shown.trim());
    const isSame = other === undefined || other?.saved.trim() === line.saved.trim();
    found.set(line.shown.trim(), isSame ? line : null);
  }
  return found;
}

/**
 * For lines that take the place of others. A sign is known if its line only moved, if all the text before or after it
 * is unchanged, or if the old lines give it one meaning and have it as often.
 */
export function hiddenRestorer(
  removed: readonly Line[],
  added: readonly string[],
  moved: ReadonlyMap<string, Line | null>,
): RestoreHidden {
  const [before, after] = [removed.map(({ shown }) => shown).join('\n'), added.join('\n')];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head += 1;
  while (tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;

  const [oldStarts, newStarts] = [startsOf(removed.map(({ shown }) => shown)), startsOf(added)];
  const byOffset = new Map<number, Hidden>();
  const byShown = new Map<string, { saved?: string; left: number }>();
  for (const [index, line] of removed.entries()) {
    for (const hidden of line.hidden) {
      byOffset.set((oldStarts[index] ?? 0) + hidden.at, hidden);
      const { saved, left } = byShown.get(hidden.shown) ?? { saved: hidden.saved, left: 0 };
      byShown.set(hidden.shown, { saved: saved === hidden.saved ? saved : undefined, left: left + 1 });
    }
  }
  const inMoved = added.map((text) => {
    const line = moved.get(text.trim());
    const shift = line ? text.search(/\S/) - line.shown.search(/\S/) : 0;
    return new Map(line?.hidden.map((hidden) => [hidden.at + shift, hidden]));
  });

  return (line, at, sign) => {
    const start = (newStarts[line] ?? 0) + at;
    const savedOf = (hidden?: Hidden): string | undefined => (hidden?.shown === sign ? hidden.saved : undefined);
    const meaning = byShown.get(sign);
    const isLeft = meaning !== undefined && meaning.left-- > 0;
    const anchored = sole([
      savedOf(start + sign.length <= head ? byOffset.get(start) : undefined),
      savedOf(start >= after.length - tail ? byOffset.get(start + before.length - after.length) : undefined),
    ]);
    return savedOf(inMoved[line]?.get(at)) ?? (isLeft ? (anchored ?? meaning.saved) : undefined);
  };
}

function startsOf(lines: readonly string[]): number[] {
  let next = 0;
  return lines.map(({ length }) => (next += length + 1) - length - 1);
}
