import { prefixesOf, type Tree } from '@andon/git';
import { posix } from 'node:path';
import { isManifest } from './manifests';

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

/** Tells output of setup, builds and tests from source. A folder in which the base tracks files holds source. */
export function generatedIn(base: Tree, head: Tree, setupOutputs: ReadonlySet<string>): (path: string) => boolean {
  const packages = new Set(['.', ...[...head.keys()].filter(isManifest).map((path) => posix.dirname(path))]);
  const isOutput = (path: string): boolean => {
    const name = posix.basename(path);
    return (
      setupOutputs.has(path) || ANYWHERE.test(name) || (AT_PACKAGE_TOP.test(name) && packages.has(posix.dirname(path)))
    );
  };
  return (path) => !head.has(path) && prefixesOf(path).some((prefix) => !base.has(prefix) && isOutput(prefix));
}
