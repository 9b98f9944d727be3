import { collect } from './all';
import type { Name, Paths } from './ecosystem';
import { anyName, anyOf } from './formats/patterns';
import { isLockfile } from './lockfiles';

type PathTest = (path: string) => boolean;

const namesOf = (kind: keyof Paths): Name[] => collect(({ paths }) => paths?.[kind]);

function named(kind: keyof Paths, shared: Name[] = []): PathTest {
  const pattern = anyName([...shared, ...namesOf(kind)]);
  return (path) => pattern.test(path);
}

const isPackageSetting = named('manifests');
const INSIDE_INSTALLED = new RegExp(`(^|/)(${anyOf(namesOf('installed')).source})/`);
const RUNNER_SETTINGS = anyName(namesOf('runnerSettings'), 'i');

/** A manifest, a lockfile or a package manager's settings. */
export const isManifest: PathTest = (path) => isPackageSetting(path) || isLockfile(path);

/** A folder of installed packages. */
export const isInstallFolder = named('installed');
export const isInstalled: PathTest = (path) => INSIDE_INSTALLED.test(path);

/** Nobody gives source these names. */
export const isGenerated = named('generated');
export const isCache = named('caches', [/\.[^/]+/]);

/** Output at the top of a package, and possibly source deeper down, as in `src/build/`. */
export const isOutput = named('output', [
  /coverage|dist|build|test-results|\.cache|coverage\.(xml|out|json|txt)|lcov\.info|junit\.xml/,
]);

/** Manifests say only in part which tests a runner starts, and are not among these. */
export const configuresRunner: PathTest = (path) => RUNNER_SETTINGS.test(path);
