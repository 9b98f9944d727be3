// Controls other than tab and line feed, and the marks that reorder or break a line.
const UNSAFE = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text that a terminal shows and does not obey. Controls are spelt out, so that nothing is hidden either. */
export const inert = (text: string): string => text.replaceAll('\r\n', '\n').replace(UNSAFE, escaped);

export const oneLine = (text: string): string => inert(text).replace(/\s+/g, ' ').trim();

/** JSON leaves some controls as they are. Their escapes parse to the same value. */
export const inertJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(UNSAFE, escaped);

export function clip(line: string, width: number): string {
  const characters = Array.from(line.slice(0, width * 2 + 2));
  return characters.length > width ? `${characters.slice(0, Math.max(width - 1, 0)).join('')}…` : line;
}

/** Indented, another's text cannot pass for a line of Andon's own. */
export const indented = (text: string, spaces = 2): string =>
  inert(text)
    .trimEnd()
    .split('\n')
    .map((line) => (line ? ' '.repeat(spaces) + line : line))
    .join('\n');

/** One word of a command that the user may paste into a shell. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${inert(word).replaceAll("'", `'\\''`)}'`;
