// Forges find mentions and references in rendered text, and a squash merge copies the raw text into a commit, where
// they count again. A zero-width space breaks both, which an escape alone does not.
const BREAK = '\u200B';

/** Plain text that mentions nobody and refers to no issue, by number or by URL. */
export const breakReferences = (text: string): string =>
  text.replace(/@(?=\S)|[#!](?=\d)|\bGH(?=-\d)|:(?=\/\/)|\bwww(?=\.)/gi, `$&${BREAK}`);

export function truncate(text: string, mostCharacters: number): string {
  return text.length <= mostCharacters ? text : `${text.slice(0, mostCharacters).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** One line of Markdown that shows `text` as it is: no markup, link, image, mention or reference. */
export function escapeMarkdown(text: string, mostCharacters = Infinity): string {
  const line = truncate(text, mostCharacters)
    .replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, ' ')
    .trim();
  return breakReferences(line)
    .replace(/[\\`*_[\]|~$#]|^[-+=]|(?<=^\d+)[.)]/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** Several lines of it, as a quotation. */
export const blockQuote = (text: string, mostCharacters: number): string =>
  truncate(text.trim(), mostCharacters)
    .split(/\s*[\r\n]\s*/)
    .map((line) => `> ${escapeMarkdown(line)}`)
    .join('\n>\n');
