import { manifestOf } from '@andon/ecosystems';
import type { GuardRecord, PathTest } from '@andon/run';
import { listPaths } from './list-paths';

export interface Scope {
  /** Exact paths. One that looks like a glob or a folder means only itself. */
  planned: readonly string[];
  isTest: PathTest;
  /** The files of the base commit. */
  tracked: readonly string[];
}

/** A model may write the same path as `./src/a.js` or `/workspace/src/a.js`. */
export const fromRoot = (path: string): string => path.replace(/^(\/workspace\/|\.\/)/, '');

/** Andon rewrites lockfiles itself when a manifest changes, so the plan need not foresee one beside its manifest. */
export function scopeTest({ planned, isTest, tracked }: Scope): PathTest {
  const known = new Set<string | undefined>([...tracked, ...planned]);
  return (path) => planned.includes(path) || isTest(path) || known.has(manifestOf(path));
}

export function checkScope(paths: readonly string[], scope: Scope): GuardRecord {
  const record = { guard: 'scope', examined: { paths: paths.length, planned: scope.planned.length } };
  const refuse = (message: string): GuardRecord => ({ ...record, refusal: { code: 'out_of_scope', message } });
  if (paths.length === 0) return refuse('There were no paths to hold against the plan.');
  const inScope = scopeTest(scope);
  const outside = paths.filter((path) => !inScope(path));
  return outside.length > 0
    ? refuse(`The change touches files that the plan does not name: ${listPaths(outside)}.`)
    : record;
}
