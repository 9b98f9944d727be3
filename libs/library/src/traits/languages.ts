import type { Match } from '@andon/run';
import { z } from 'zod';

type Trait = Match['languages'][number];

const LANGUAGES = {
  typescript: { extensions: ['ts', 'tsx', 'mts', 'cts'], manifests: ['tsconfig.json', 'deno.json'] },
  javascript: { extensions: ['js', 'jsx', 'mjs', 'cjs'], manifests: [] },
  python: { extensions: ['py'], manifests: ['pyproject.toml', 'setup.py', 'requirements.txt', 'Pipfile'] },
  go: { extensions: ['go'], manifests: ['go.mod'] },
  rust: { extensions: ['rs'], manifests: ['Cargo.toml'] },
  java: { extensions: ['java'], manifests: ['pom.xml', 'build.gradle'] },
  kotlin: { extensions: ['kt'], manifests: ['build.gradle.kts'] },
  ruby: { extensions: ['rb'], manifests: ['Gemfile'] },
  php: { extensions: ['php'], manifests: ['composer.json'] },
  csharp: { extensions: ['cs'], manifests: [] },
  swift: { extensions: ['swift'], manifests: ['Package.swift'] },
  c: { extensions: ['c'], manifests: [] },
  cpp: { extensions: ['cc', 'cpp', 'cxx'], manifests: [] },
  elixir: { extensions: ['ex', 'exs'], manifests: ['mix.exs'] },
  terraform: { extensions: ['tf'], manifests: [] },
} satisfies Record<string, { extensions: string[]; manifests: string[] }>;
type Language = keyof typeof LANGUAGES;

export const languageSchema = z.enum(Object.keys(LANGUAGES) as Language[]);

/** A stray script does not make a language the repository's. */
const LEAST_SHARE = 0.1;

const languagesBy = (field: 'extensions' | 'manifests'): Map<string, Language> =>
  new Map(languageSchema.options.flatMap((name) => LANGUAGES[name][field].map((key) => [key, name] as const)));
const BY_EXTENSION = languagesBy('extensions');
const BY_MANIFEST = languagesBy('manifests');

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** A language counts if it has a manifest and a source file, or a tenth of the source files. Most files first. */
export function languagesOf(files: readonly string[]): Trait[] {
  const counts = new Map<Language, number>();
  const manifests = new Map<Language, string>();
  for (const path of files) {
    const name = nameOf(path);
    const source = name.includes('.') ? BY_EXTENSION.get(name.slice(name.lastIndexOf('.') + 1)) : undefined;
    if (source) counts.set(source, (counts.get(source) ?? 0) + 1);
    const declared = BY_MANIFEST.get(name);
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
