import type { LockPurpose } from './lockers';

/**
 * `go mod tidy` drops a module that the writer has yet to import, and in a workspace it looks for sibling modules on
 * the network. `go get` does neither.
 */
export function goArguments({ upgrade, manifest, isFinal, hasGoWorkspace }: LockPurpose): string {
  if (isFinal && !hasGoWorkspace) return 'mod tidy';
  const known = new Set(requirementsIn(manifest.before));
  const isUpgraded = (module: string): boolean => upgrade.some((name) => module.startsWith(`${name}@`));
  const wanted = [
    ...(hasGoWorkspace ? [] : ['-t', './...']),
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
