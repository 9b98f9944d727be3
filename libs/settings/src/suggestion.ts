import leven from 'leven';

const MAX_EDITS = 2;

/** A sentence that names the choice which a mistyped word resembles, or else all the choices. */
export function suggest(word: string, choices: readonly string[]): string {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
  const [nearest] = choices
    .map((choice) => ({ choice, edits: leven(plain(word), plain(choice), { maxDistance: MAX_EDITS + 1 }) }))
    .filter(({ choice, edits }) => edits <= Math.min(MAX_EDITS, choice.length / 2))
    .sort((a, b) => a.edits - b.edits);
  return nearest ? `Did you mean ${nearest.choice}?` : `Use one of: ${choices.join(', ')}.`;
}
