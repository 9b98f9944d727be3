export interface Cleaned {
  text: string;
  comments: number;
  characters: number;
}

// Only a line that holds nothing but a fence at least as long closes a block.
const CODE_BLOCK = /(?<![^\n]) {0,3}((`|~)\2{2,})(?!\2)(?=[^`\n]*\n)[^]*?(?:\n {0,3}\1\2*[ \t\r]*\n|$)/;
const CODE_SPAN = /(?<![\\`])`[^`\n]+`(?!`)/;
// One that never ends hides the rest.
const COMMENT = /<!--[^]*?(?:-->|$)/;
// Code is matched too, since a comment inside it is shown to the reader.
const CODE_OR_COMMENT = new RegExp([CODE_BLOCK, CODE_SPAN, COMMENT].map(({ source }) => source).join('|'), 'g');
// Emoji and several scripts need one joiner or selector after a visible character. A run of them carries a message.
const NEEDED_OR_INVISIBLE =
  /(\p{Extended_Pictographic}\p{Emoji_Modifier}?\uFE0F?\u200D?|[\p{sc=Arabic}\p{M}](?<!\p{DI})[\u200C\u200D]|[\t\n\r])|[\p{DI}\p{Cc}]/gu;

/** Removes what a person who reads the ticket in a tracker would not see, and a model would. */
export function removeHiddenText(ticket: string): Cleaned {
  let comments = 0;
  let characters = 0;
  const visible = ticket.replace(NEEDED_OR_INVISIBLE, (_match, needed: string | undefined) => {
    if (needed === undefined) characters++;
    return needed ?? '';
  });
  const text = visible.replace(CODE_OR_COMMENT, (match) => {
    if (!match.startsWith('<')) return match;
    comments++;
    // The space keeps the two sides from joining into a new comment.
    return ' ';
  });
  return { text, comments, characters };
}
