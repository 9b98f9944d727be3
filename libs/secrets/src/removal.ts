export interface Span {
  start: number;
  end: number;
}

export const REDACTION = '[secret removed]';
/** With or without a number. */
export const ANY_REDACTION = /\[secret removed(?: #\d+)?\]/;

/** In order, with those that overlap joined. */
export function joinSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

export interface RemovalOptions {
  /** Numbers the redactions where one could be taken for another, or for the text's own words. A diff needs that. */
  distinct?: boolean;
}

export function removeSpans(text: string, spans: readonly Span[], { distinct = false }: RemovalOptions = {}): string {
  const joined = joinSpans(spans);
  const values = new Set(joined.map(({ start, end }) => text.slice(start, end)));
  const taken = new Set(distinct ? text.match(new RegExp(ANY_REDACTION, 'g')) : []);
  const redactions = new Map<string, string>();
  let number = 0;
  for (const value of distinct && values.size + taken.size > 1 ? values : []) {
    do redactions.set(value, `[secret removed #${++number}]`);
    while (taken.has(redactions.get(value) ?? ''));
  }
  const parts = joined.map(
    ({ start, end }, index) =>
      text.slice(joined[index - 1]?.end ?? 0, start) + (redactions.get(text.slice(start, end)) ?? REDACTION),
  );
  return parts.join('') + text.slice(joined.at(-1)?.end ?? 0);
}

/** Longer than any common token. */
const WORD_CHARACTERS = 200;

/** Half a secret is not known as one, so text that is cut before it is cleared loses the word at the cut. */
export function withoutLastWord(text: string): string {
  return text.slice(0, -WORD_CHARACTERS) + text.slice(-WORD_CHARACTERS).replace(/\S+$/, '');
}

export function withoutFirstWord(text: string): string {
  return text.slice(0, WORD_CHARACTERS).replace(/^\S+/, '') + text.slice(WORD_CHARACTERS);
}
