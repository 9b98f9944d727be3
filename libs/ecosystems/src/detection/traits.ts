import type { Match } from '@andon/run';
import { collect, kindsWith } from '../all';
import { withoutBom } from '../formats/patterns';
import { tryParse } from '../formats/tables';
import { languagesOf } from './languages';
import type { Repository } from './project-files';

export interface Traits {
  languages: Match['languages'];
  /** Each direct dependency, with the first manifest that declares it. */
  dependencies: ReadonlyMap<string, string>;
  /** How many manifests were too far from the root to be read. */
  unread: number;
}

/** Those that are named as their package come first. A library may name any other package. */
const FRAMEWORKS = new Map(
  collect(({ frameworks = {} }) => Object.entries(frameworks)).sort(
    ([a, x], [b, y]) => Number(a !== x) - Number(b !== y),
  ),
);

const NOT_THE_PROJECTS = /(^|\/)(node_modules|vendor|third_party|testdata|fixtures|__fixtures__|\.venv|dist)\//;
/** Of each kind, so that hundreds of npm packages do not hide the one Python service. */
const MAX_MANIFESTS = 64;
const READS_AT_ONCE = 8;

const manifestKindOf = kindsWith('dependencies');

/** Python's names are the same in any case and with _ for -, and Go's with any major version. */
export const packageKey = (name: string): string =>
  name
    .toLowerCase()
    .replaceAll('_', '-')
    .replace(/\/v\d+$/, '');

const dependenciesIn = (path: string, text: string): string[] =>
  tryParse((text) => manifestKindOf(path)?.dependencies(text), withoutBom(text))?.map(packageKey) ?? [];

const depthOf = (path: string): number => path.split('/').length;

/** One pass over the paths, and a read of the manifests nearest the root. */
export async function detectTraits(tree: Repository): Promise<Traits> {
  const files = tree.files.filter((path) => !NOT_THE_PROJECTS.test(path));
  const all = files.filter(manifestKindOf).sort((a, b) => depthOf(a) - depthOf(b));
  const counts = new Map<unknown, number>();
  const manifests = all.filter((path) => {
    const kind = manifestKindOf(path);
    const count = counts.get(kind) ?? 0;
    counts.set(kind, count + 1);
    return count < MAX_MANIFESTS;
  });
  const dependencies = new Map<string, string>();
  for (let start = 0; start < manifests.length; start += READS_AT_ONCE) {
    const batch = manifests.slice(start, start + READS_AT_ONCE);
    for (const [path, text] of await Promise.all(batch.map(async (path) => [path, await tree.read(path)] as const))) {
      for (const name of dependenciesIn(path, text ?? '')) dependencies.set(name, dependencies.get(name) ?? path);
    }
  }
  return { languages: languagesOf(files), dependencies, unread: all.length - manifests.length };
}

/** The well-known frameworks that the repository depends on, and those of `named`. */
export function frameworksOf({ dependencies }: Traits, named: readonly string[]): Match['frameworks'] {
  return [...new Set([...FRAMEWORKS.keys(), ...named.map(packageKey)])].flatMap((name) => {
    const marker = FRAMEWORKS.get(name) ?? name;
    const manifest = dependencies.get(marker);
    return manifest === undefined ? [] : [{ name, evidence: `${marker} in ${manifest}` }];
  });
}
