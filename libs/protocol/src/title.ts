const MAX_TITLE_CHARACTERS = 72;

/** A ticket's first line of text, fit for a list or a commit's subject. */
export function titleOf(ticket: string): string {
  const line = /[^\s#][^\r\n]{0,400}/.exec(ticket)?.[0] ?? 'Untitled';
  const characters = [...line.replace(/[\p{Cc}\p{Cf}\s]+/gu, ' ').trim()];
  if (characters.length === 0) return 'Untitled';
  return characters.length <= MAX_TITLE_CHARACTERS
    ? characters.join('')
    : `${characters.slice(0, MAX_TITLE_CHARACTERS - 1).join('')}…`;
}
