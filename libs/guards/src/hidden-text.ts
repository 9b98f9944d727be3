import { hiddenHtml } from './hidden-html';
import { markdownParts } from './markdown-parts';

export interface Cleaned {
  text: string;
  /** Passages that a page hides, of whatever kind. */
  comments: number;
  characters: number;
}

// Emoji and several scripts need one joiner or selector after a visible character. A run of them carries a message.
const NEEDED_OR_INVISIBLE =
  /(\p{Extended_Pictographic}\p{Emoji_Modifier}?\uFE0F?\u200D?|[\p{sc=Arabic}\p{M}](?<!\p{DI})[\u200C\u200D]|[\t\n\r])|[\p{DI}\p{Cc}]/gu;

/** For text that is shown as it was typed, such as a title or a Slack message. */
export function removeInvisibleCharacters(typed: string): Cleaned {
  let characters = 0;
  const text = typed.replace(NEEDED_OR_INVISIBLE, (_match, needed: string | undefined) => {
    if (needed === undefined) characters++;
    return needed ?? '';
  });
  return { text, comments: 0, characters };
}

/** Each part is cleaned by itself, so that what one leaves open hides nothing of the next. */
export const joinCleaned = (parts: readonly Cleaned[]): Cleaned => ({
  text: parts.map(({ text }) => text).join('\n\n'),
  comments: parts.reduce((sum, { comments }) => sum + comments, 0),
  characters: parts.reduce((sum, { characters }) => sum + characters, 0),
});

/** Removes what a person who reads this Markdown on a forge would not see, and a model would. */
export function removeHiddenText(markdown: string): Cleaned {
  const { html, unprinted } = markdownParts(markdown);
  const hidden = [...unprinted, ...hiddenHtml(markdown, html)].sort((one, other) => one.start - other.start);
  const shown: string[] = [];
  let next = 0;
  for (const { start, end } of hidden) {
    if (start >= next) shown.push(markdown.slice(next, start));
    next = Math.max(next, end);
  }
  // Characters go last, since one of them can keep a line from being a fence. The space keeps two words apart.
  return { ...removeInvisibleCharacters([...shown, markdown.slice(next)].join(' ')), comments: shown.length };
}
