export interface Cleaned {
  text: string;
  comments: number;
  characters: number;
}

// Code is matched first, since a comment inside it is shown to the reader. One that never ends hides the rest.
const CODE_OR_COMMENT = /^(`{3,})[^`\n]*\n[^]*?(?:^\1|$(?![^]))|(?<![\\`])`[^`\n]+`(?!`)|<!--[^]*?(?:-->|$(?![^]))/gm;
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
    if (match.startsWith('`')) return match;
    comments++;
    // The space keeps the two sides from joining into a new comment.
    return ' ';
  });
  return { text, comments, characters };
}
