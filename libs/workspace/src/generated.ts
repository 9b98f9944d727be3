import { isGenerated, isManifest, isOutput } from '@andon/ecosystems';
import { prefixesOf, type Tree } from '@andon/git';
import { posix } from 'node:path';

/** Tells output of setup, builds and tests from source. A folder in which the base tracks files holds source. */
export function generatedIn(base: Tree, head: Tree, setupOutputs: ReadonlySet<string>): (path: string) => boolean {
  const packages = new Set(['.', ...[...head.keys()].filter(isManifest).map((path) => posix.dirname(path))]);
  const isMade = (path: string): boolean =>
    setupOutputs.has(path) || isGenerated(path) || (isOutput(path) && packages.has(posix.dirname(path)));
  return (path) => !head.has(path) && prefixesOf(path).some((prefix) => !base.has(prefix) && isMade(prefix));
}
