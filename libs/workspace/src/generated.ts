import { posix } from 'node:path';
import { isManifest } from './manifests';
import { prefixesOf, type Tree } from './tree';

/** Nobody gives source these names. */
const ANYWHERE = new RegExp(
  '^(node_modules|__pycache__|\\.(pytest|mypy|ruff)_cache|\\.(venv|tox|nox|eggs|hypothesis|nyc_output|gradle|turbo)|' +
    '\\.(pnpm-store|eslintcache|coverage|coverage\\..+)|.+\\.(egg-info|py[co]|tsbuildinfo)|(npm-debug|yarn-error)\\.log)$',
);

/** Output at the top of a package, and possibly source deeper down, as in `src/build/`. */
const AT_PACKAGE_TOP = new RegExp(
  '^(coverage|htmlcov|target|dist|build|test-results|playwright-report|\\.(cache|next|nuxt|tap)|' +
    'coverage\\.(xml|out|json|txt)|cover\\.out|lcov\\.info|junit\\.xml|Cargo\\.lock)$',
);

/** Tells output of setup, builds and tests from source. Wherever the commit already tracks files, it is source. */
export function generatedIn(tree: Tree, setupOutputs: ReadonlySet<string>): (path: string) => boolean {
  const packages = new Set(['.', ...[...tree.keys()].filter(isManifest).map((path) => posix.dirname(path))]);
  return (path) =>
    prefixesOf(path).some((prefix) => {
      if (tree.has(prefix)) return false;
      const name = posix.basename(prefix);
      return (
        setupOutputs.has(prefix) ||
        ANYWHERE.test(name) ||
        (AT_PACKAGE_TOP.test(name) && packages.has(posix.dirname(prefix)))
      );
    });
}
