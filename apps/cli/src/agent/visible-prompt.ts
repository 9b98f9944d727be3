import { removeHiddenText } from '@andon/guards';
import { spellInvisible } from '@andon/step';
import { isReviewer, type Role } from '@andon/workflow';
import { note } from '../terminal/output';
import { counted } from '../terminal/units';

const STARTS_AS_DIFF = /^(diff --git |--- a\/|(commit|From) [0-9a-f]{40})/;

/** A ticket loses what a forge's page hides. Code under review has to be seen whole, so there it is spelt out. */
export function visiblePrompt(role: Role, prompt: string): string {
  if (isReviewer(role) || role === 'FOREMAN' || STARTS_AS_DIFF.test(prompt)) return spellInvisible(prompt);
  const { text, comments, characters } = removeHiddenText(prompt);
  if (comments + characters > 0)
    note(
      `Note: ${counted(comments, 'hidden part')} and ${counted(characters, 'invisible character')} were removed from the prompt.`,
    );
  return text;
}
