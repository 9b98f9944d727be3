import type { Host, SandboxLayout } from '../src/ecosystem';

export const SANDBOX: SandboxLayout = { home: '/sandbox', installations: [], proxyPort: 1, tokenPlaceholder: 'none' };

/** A host with only these files, by their paths in its home. */
export function hostWith(files: Record<string, string>): Host {
  const textOf = (path = ''): string | undefined => files[path.replace('/home/', '')];
  return {
    env: {},
    home: '/home',
    config: '/home/.config',
    exists: (path) => textOf(path) !== undefined,
    list: () => [],
    readSettings: (paths, parse) => Object.assign({}, ...paths.flatMap((path) => textOf(path) ?? []).map(parse)),
  };
}
