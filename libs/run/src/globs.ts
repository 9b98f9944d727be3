import picomatch from 'picomatch';

export type PathTest = (path: string) => boolean;

/** People write a folder as `infra`, `infra/`, `/infra` or `./infra/**`, and mean the same. */
export function matcherOf(globs: readonly string[], { anyCase = false } = {}): PathTest {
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
