import { posix } from 'node:path';
import type { ToolCall } from '../reports/wrapper';
import { isDocTest, kindOf, sourceOf, type Target } from './targets';

/** One start of cargo: the options that choose its targets, and the harness's filters. */
export interface Selection {
  targets: string[];
  filters: string[];
}

/**
 * A selection for each target that holds wanted tests. Each is started alone, since cargo runs nothing if one of its
 * targets does not compile. Packages are not narrowed: that would change their features, and build them anew.
 */
export function selectionsFor(
  { only, files }: Pick<ToolCall, 'only' | 'files'>,
  all: readonly Target[],
): Selection[] | undefined {
  if (!only) return undefined;
  if (only.names.length > 0 && only.files.length === 0) {
    const names = [...only.names, ...only.tests.map(({ name }) => name)];
    return [{ targets: [], filters: names.map((name) => name.replace(/ .*/, '')) }];
  }
  const wanted = new Map<string, (string | undefined)[]>();
  const want = (option: string, filter?: string): unknown =>
    wanted.set(option, [...(wanted.get(option) ?? []), filter]);
  const optionOf = (target: Target): string =>
    kindOf(target) === 'lib' ? '--lib' : `--${kindOf(target)}=${target.name}`;

  for (const test of only.tests) {
    const target = all.find((one) => test.id === `${sourceOf(one, files)}::${test.name}`);
    // Rustdoc splits a filter at spaces, so a doc test is asked for by its file.
    if (isDocTest(test.name)) want('--doc', test.file && posix.basename(test.file));
    // A binary without the harness has the target's name, and takes no filter.
    else if (target) want(optionOf(target), test.name === target.name ? undefined : test.name);
  }
  for (const file of only.files.filter((path) => path.endsWith('.rs'))) {
    for (const target of targetsWith(posix.join(files.root, file), all)) {
      if (target.test) want(optionOf(target));
      if (target.doctest) want('--doc', posix.basename(file));
    }
  }
  return [...wanted].map(([option, filters]) => ({
    targets: [option],
    filters: filters.includes(undefined) ? [] : [...new Set(filters as string[])],
  }));
}

/** For a command that chooses its own targets. */
export function byFiltersAlone(selections: readonly Selection[]): Selection[] {
  if (selections.length === 0) return [];
  const isFiltered = selections.every(({ filters }) => filters.length > 0);
  return [{ targets: [], filters: isFiltered ? selections.flatMap(({ filters }) => filters) : [] }];
}

/** The target that starts at this file, or else those whose modules lie nearest around it. */
function targetsWith(path: string, all: readonly Target[]): Target[] {
  const own = all.filter((target) => target.src_path === path);
  if (own.length > 0) return own;
  const folderOf = (target: Target): string => `${posix.dirname(target.src_path)}/`;
  const around = all.filter((target) => path.startsWith(folderOf(target)));
  const nearest = Math.max(...around.map((target) => folderOf(target).length));
  return around.filter((target) => folderOf(target).length === nearest);
}
