import { collect } from '@andon/ecosystems';
import { textOf } from '@andon/git';
import type { BaseContext } from '../base-context';
import { prepare, type Prepared } from '../setup/prepared';
import { allowedHosts } from './allowed-hosts';
import type { DependencyTree } from './dependency-tree';

/** Setup's result for a change's dependencies. That is the base's own, unless they can make a difference to it. */
export async function installDependencies(
  context: BaseContext,
  onBase: Prepared | undefined,
  dependencies: DependencyTree,
  signal: AbortSignal,
): Promise<Prepared | undefined> {
  const before = await context.base.tree();
  const wasRead = (path: string): boolean =>
    onBase?.traces.some(({ inputs }) => inputs === 'all' || inputs.includes(path)) ?? false;
  const firstInstalls: string[] = [];
  for (const { manifest, declaresPackages, command } of collect(({ setup }) => setup?.firstInstall)) {
    if (!declaresPackages.test(dependencies.files.get(manifest) ?? '') || wasRead(manifest)) continue;
    if (!declaresPackages.test((await textOf(context.base, manifest)) ?? '')) firstInstalls.push(command);
  }
  const matters = [...dependencies.files.keys()].some((path) => wasRead(path) || !before.has(path));
  if (!matters && firstInstalls.length === 0) return onBase;

  const setup = [...context.environment.setup, ...firstInstalls];
  const hosts = (): Promise<string[]> =>
    allowedHosts({ context, prepared: onBase, signal }, [...dependencies.files.keys()]);
  const change = { ...dependencies, hosts };
  return prepare({ ...context, environment: { ...context.environment, setup } }, signal, change);
}
