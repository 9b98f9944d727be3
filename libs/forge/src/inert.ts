// Forges find mentions and references in rendered text, and a squash merge copies the raw text into a commit, where
// they count again. A zero-width space breaks both, which an escape alone does not.
const BREAK = '\u200B';

/** Plain text that mentions nobody and refers to no issue, by number or by URL. */
export const unlinked = (text: string): string =>
  text.replace(/@(?=\S)|[#!](?=\d)|\bGH(?=-\d)|:(?=\/\/)|\bwww(?=\.)/gi, `$&${BREAK}`);

export function clipped(text: string, mostCharacters: number): string {
  return text.length <= mostCharacters ? text : `${text.slice(0, mostCharacters).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** One line of Markdown that shows `text` as it is: no markup, link, image, mention or reference. */
export function inert(text: string, mostCharacters = Infinity): string {
  const line = clipped(text, mostCharacters)
    .replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, ' ')
    .trim();
  return unlinked(line)
    .replace(/[\\`*_[\]|~$#]|^[-+=]|(?<=^\d+)[.)]/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** Several lines of it, as a quotation. */
export const quoted = (text: string, mostCharacters: number): string =>
  clipped(text.trim(), mostCharacters)
    .split(/\s*[\r\n]\s*/)
    .map((line) => `> ${inert(line)}`)
    .join('\n>\n');
