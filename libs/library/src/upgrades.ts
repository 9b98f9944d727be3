import type { TextFile } from '@andon/settings';
import { type Folders, hashOf, type Layer, parseLayer } from './layer';
import { MANIFEST } from './layout';
import type { Stored } from './stored';

/** What an upgrade did. */
export interface Upgrade {
  /** The hash of each built-in file, by path. */
  release: Record<string, string>;
  /** Unedited copies in the home folder, for which there is now a newer text. */
  replaced: string[];
  /** The hash of each person's version whose built-in one has changed. */
  kept: Record<string, string>;
}

export const builtInFiles = (layers: readonly Layer[]): Map<string, TextFile> =>
  new Map(
    layers
      .flatMap(({ origin, files }) => (origin === 'built-in' ? [...files] : []))
      .filter(([path]) => path !== MANIFEST),
  );

function isUneditedCopy(
  path: string,
  { text }: TextFile,
  shipped: Map<string, TextFile>,
  { releases }: Stored,
): boolean {
  const current = shipped.get(path);
  if (!current) return false;
  const hash = hashOf(text);
  return hash === hashOf(current.text) || releases.some((release) => release[path] === hash);
}

/** A copy of a built-in file that nobody has edited is still Andon's, so the current text stands for it. */
export function withoutUneditedCopies({ builtIn, home }: Folders, stored: Stored): Layer {
  const shipped = builtInFiles(builtIn);
  const edited = [...home.files].filter(([path, file]) => !isUneditedCopy(path, file, shipped, stored));
  if (edited.length === home.files.size) return home;
  const read = new Set([...home.files.values()].map(({ name }) => name));
  const unread = home.problems.filter(({ file }) => !read.has(file));
  return parseLayer(home.name, home.origin, new Map(edited), unread);
}

/** Unset when this release is known already, or when nobody has ever held a version of any built-in file. */
export function upgradeOf({ builtIn, home }: Folders, stored: Stored): Upgrade | undefined {
  const shipped = builtInFiles(builtIn);
  const saved = Object.entries(stored.saved).map(([path, text]) => [path, { name: path, text }] as const);
  const held = [...new Map([...home.files, ...saved])].filter(([path]) => shipped.has(path));
  // Once begun, the record has no gaps: an edit of this release's text must not pass for one of an earlier release's.
  if (held.length === 0 && stored.releases.length === 0) return undefined;

  const release = Object.fromEntries([...shipped].map(([path, { text }]) => [path, hashOf(text)]));
  // Replicas of two versions run side by side during an upgrade, and must not take turns at recording theirs.
  const isThis = (known: Record<string, string>): boolean =>
    [...shipped.keys()].every((path) => known[path] === release[path]);
  if (stored.releases.some(isThis)) return undefined;

  const previous = stored.releases.at(-1) ?? release;
  const changed = held.filter(
    ([path, file]) => previous[path] !== release[path] && hashOf(file.text) !== release[path],
  );
  const isCopy = ([path, file]: (typeof held)[number]): boolean =>
    !Object.hasOwn(stored.saved, path) && isUneditedCopy(path, file, shipped, stored);
  return {
    release,
    replaced: changed.filter(isCopy).map(([path]) => path),
    kept: Object.fromEntries(changed.filter((each) => !isCopy(each)).map(([path, { text }]) => [path, hashOf(text)])),
  };
}
