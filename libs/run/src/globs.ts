import { globsIn, spellingsOf } from '@andon/settings';
import picomatch from 'picomatch';

export type PathTest = (path: string) => boolean;

/** Takes each glob letter for letter. People write a folder as `infra`, `infra/`, `/infra` or `./infra/**`. */
export function exactMatcherOf(globs: readonly string[], { anyCase = false } = {}): PathTest {
  const patterns = globs
    .filter(Boolean)
    .map((glob) => glob.replace(/^\.?\/|\/$/g, '') || '**')
    // In `app/(admin)/[...slug]`, the brackets are part of the folders' names.
    .flatMap((pattern) => [pattern, pattern.replace(/[()[\]]/g, '\\$&')]);
  return picomatch(
    patterns.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true, nonegate: true, flags: anyCase ? 'is' : 's' },
  );
}

const GROUP_FOLDER = /(?<![^/])\(([^|/()]*)\)/g;
const PLAIN_NAME = /(?<![^/])[^*?/\\]+(?![^/])/g;

/** `(admin)` is always a folder's name. Any other name without a wildcard, such as `{{slug}}` or `[id]`, may be one. */
const readingsOf = (glob: string): string[] => [
  glob.replace(GROUP_FOLDER, '\\($1\\)'),
  glob.replace(PLAIN_NAME, (name) => name.replace(/[()[\]{}|+"]/g, '\\$&')),
];

/** Takes globs as people write them. macOS stores `é` as two characters, and most keyboards type one. */
export function matcherOf(entries: readonly string[], options?: { anyCase: boolean }): PathTest {
  const globs = new Set(entries.flatMap(globsIn).flatMap(spellingsOf).flatMap(readingsOf));
  const matches = exactMatcherOf([...globs], options);
  return (path) => matches(path.normalize('NFC'));
}
