import type { GuardRecord, PathTest } from '@andon/run';
import { listPaths } from './list-paths';

/** For a TESTS step. `paths` are those of the step's own diff. */
export function checkOnlyTests(paths: readonly string[], isTest: PathTest): GuardRecord {
  const record = { guard: 'role_paths', examined: { paths: paths.length } };
  const refuse = (message: string): GuardRecord => ({ ...record, refusal: { code: 'outside_role', message } });
  if (paths.length === 0) return refuse('There were no paths to hold against the role.');
  const others = paths.filter((path) => !isTest(path));
  return others.length > 0
    ? refuse(`A TESTS agent may change only tests, and it changed ${listPaths(others)}.`)
    : record;
}
