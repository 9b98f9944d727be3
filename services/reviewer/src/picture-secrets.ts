import { type Secrets, SHORTEST_SECRET, spellingsOf } from '@andon/secrets';

/** A page may wrap a value, or show it in capitals. */
const squeezed = (text: string): string => text.replace(/[\s\p{Cf}]/gu, '').toLowerCase();

/**
 * Whether a picture of some text must be withheld. Pictures are published, so every longer value that the operator
 * passes into the sandbox counts, whatever its variable is called.
 */
export function pictureSecretTest(secrets: Secrets, passed: readonly string[]): (text: string) => boolean {
  const values = passed
    .filter((value) => squeezed(value).length >= SHORTEST_SECRET)
    .flatMap(spellingsOf)
    .map(squeezed);
  return (text) => {
    const shown = squeezed(text);
    return values.some((value) => shown.includes(value)) || secrets.clearKnown(text) !== text;
  };
}
