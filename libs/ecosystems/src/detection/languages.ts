import type { Match } from '@andon/run';
import { posix } from 'node:path';
import { z } from 'zod';
import { collect } from '../all';

const LANGUAGES = collect(({ languages = {} }) =>
  Object.entries(languages).map(([name, signs]) => ({ name, ...signs })),
);

export const languageSchema = z.enum(LANGUAGES.map(({ name }) => name));

/** A stray script does not make a language the repository's. */
const LEAST_SHARE = 0.1;

const languagesBy = (field: 'extensions' | 'manifests'): Map<string, string> =>
  new Map(LANGUAGES.flatMap((language) => (language[field] ?? []).map((key) => [key, language.name] as const)));
const BY_EXTENSION = languagesBy('extensions');
const BY_MANIFEST = languagesBy('manifests');

const extensionOf = (path: string): string => /\.([^./]*)$/.exec(path)?.[1] ?? '';

export const isSourceFile = (path: string): boolean => BY_EXTENSION.has(extensionOf(path).toLowerCase());

/** A language counts if it has a manifest and a source file, or a tenth of the source files. Most files first. */
export function languagesOf(files: readonly string[]): Match['languages'] {
  const counts = new Map<string, number>();
  const manifests = new Map<string, string>();
  for (const path of files) {
    const source = BY_EXTENSION.get(extensionOf(path));
    if (source) counts.set(source, (counts.get(source) ?? 0) + 1);
    const declared = BY_MANIFEST.get(posix.basename(path));
    if (declared && path.length < (manifests.get(declared)?.length ?? Infinity)) manifests.set(declared, path);
  }
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  return [...counts]
    .filter(([name, count]) => manifests.has(name) || count >= total * LEAST_SHARE)
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => ({
      name,
      evidence: [manifests.get(name), `${count} of ${total} source files`].filter(Boolean).join(', and '),
    }));
}
