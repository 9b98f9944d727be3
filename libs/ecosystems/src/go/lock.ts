import type { LockCommand, LockContext } from '../ecosystem';

/** Go's sums depend on what the source imports, and it builds nothing without a go.sum. */
export const command: LockCommand = {
  program: 'go',
  entry: (name) => `^${name} `,
  arguments: goArguments,
  perManifest: true,
  source: /\.go$/,
};

/**
 * `go mod tidy` drops a module that the writer has yet to import, and in a workspace it looks for sibling modules on
 * the network. `go get` does neither.
 */
function goArguments({ upgrade, manifest, isFinal, hasAbove }: LockContext): string {
  const inWorkspace = hasAbove('go.work');
  if (isFinal && !inWorkspace) return 'mod tidy';
  const known = new Set(requirementsIn(manifest.before));
  const isUpgraded = (module: string): boolean => upgrade.some((name) => module.startsWith(`${name}@`));
  const wanted = [
    ...(inWorkspace ? [] : ['-t', './...']),
    ...requirementsIn(manifest.after).filter((module) => !known.has(module) && !isUpgraded(module)),
    ...upgrade.map((name) => `${name}@upgrade`),
  ];
  return wanted.length > 0 ? `get ${wanted.join(' ')}` : 'mod download';
}

function requirementsIn(manifest: string): string[] {
  const directives = manifest.replace(/\/\/.*/g, '').match(/^[ \t]*require\s*(\([^()]*\)|.*)/gm) ?? [];
  const pairs = directives.flatMap((text) => [...text.matchAll(/(?<=\s)"?(\w[\w./~-]*)"?[ \t]+(v[\w.+-]+)/g)]);
  return pairs.map(([, module, version]) => `${module}@${version}`);
}
