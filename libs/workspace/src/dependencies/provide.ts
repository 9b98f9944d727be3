import { textOf } from '@andon/git';
import { type Ground, prepare, type Prepared } from '../setup/prepared';
import { allowedHosts } from './allowed-hosts';
import type { DependencyTree } from './dependency-tree';

const FIRST_INSTALL = 'npm install --no-audit --no-package-lock';
const DECLARES_PACKAGES = /"(dependencies|devDependencies|optionalDependencies)"\s*:\s*\{\s*"/;

/** Setup's result for a change's dependencies. That is the base's own, unless they can make a difference to it. */
export async function provide(
  ground: Ground,
  onBase: Prepared | undefined,
  dependencies: DependencyTree,
  signal: AbortSignal,
): Promise<Prepared | undefined> {
  const before = await ground.base.tree();
  const wasRead = (path: string): boolean =>
    onBase?.traces.some(({ inputs }) => inputs === 'all' || inputs.includes(path)) ?? false;
  // A package without dependencies needs no setup, until it gets its first.
  const isFirst =
    DECLARES_PACKAGES.test(dependencies.files.get('package.json') ?? '') &&
    !wasRead('package.json') &&
    !DECLARES_PACKAGES.test((await textOf(ground.base, 'package.json')) ?? '');
  if (!isFirst && ![...dependencies.files.keys()].some((path) => wasRead(path) || !before.has(path))) return onBase;

  const setup = [...ground.environment.setup, ...(isFirst ? [FIRST_INSTALL] : [])];
  const hosts = (): Promise<string[]> =>
    allowedHosts({ ground, prepared: onBase, signal }, [...dependencies.files.keys()]);
  const change = { ...dependencies, hosts };
  return prepare({ ...ground, environment: { ...ground.environment, setup } }, signal, change);
}
